"""torch.export and AOTInductor. In a campaign they take the place of torch.compile.

frontends/export.py names the calls of a script's own programs and packages after these targets.
"""

# /// target
# [export]
# stage = "capture"
# is_front_end = true
# is_in_torch = false
# [export.contract]
# returns_copies = true
# [aoti]
# like = "inductor"
# is_front_end = true
# is_in_torch = false
# builds_kernels = false
# lowerings = []
# options = []
# devices = []
# [aoti.contract]
# inference_only = true
# returns_copies = true
# ///

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from branchsmith.backends import activity
from branchsmith.backends.graphs import fx_nodes

Call = Callable[..., Any]


@dataclass
class _FrontEnd:
    is_packaged: bool

    def in_place_of_compile(self, function: Call, is_dynamic: bool) -> Call:
        """Exports the function at its first call, and again for inputs that its guards refuse."""
        made: list[tuple[Call, Call]] = []

        class Model(torch.nn.Module):
            def forward(self, *args: Any) -> Any:
                return function(*args)

        def call(*args: Any) -> Any:
            for accepts, run in made:
                if accepts(args):
                    return run(*args)
            shapes = (tuple(map(_dynamic_shape, args)),) if is_dynamic else None
            try:
                program = torch.export.export(Model(), args, dynamic_shapes=shapes, strict=False)
                run = module = program.module()
            except Exception as error:
                activity.current.declined = (
                    f"{type(error).__name__}: {activity.headline(str(error))}"
                )
                activity.current.obstacle = f"export refuses it: {activity.current.declined}"
                return function(*args)
            if self.is_packaged:
                activity.current.offered |= fx_nodes.typed_operators(program.graph_module)
                run = torch._inductor.aoti_load_package(
                    torch._inductor.aoti_compile_and_package(program)
                )
            made.append((_guards_of(module, args), run))
            return run(*args)

        return call


def _dynamic_shape(value: Any) -> Any:
    return [torch.export.Dim.AUTO] * value.dim() if torch.is_tensor(value) else None


def _guards_of(module: Any, example: tuple[Any, ...]) -> Call:
    """A package checks nothing, and older programs keep their guards to themselves."""

    def shapes(args: tuple[Any, ...]) -> list[Any]:
        return [getattr(value, "shape", value) for value in args]

    def accepts(args: tuple[Any, ...]) -> bool:
        if not hasattr(module, "_guards_fn"):
            return shapes(args) == shapes(example)
        try:
            module._guards_fn(*args)
        except AssertionError:
            return False
        return True

    return accepts


def make(name: str, options: str) -> _FrontEnd:
    return _FrontEnd(is_packaged=name == "aoti")
