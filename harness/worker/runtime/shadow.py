"""Hands each eager operator to native/observers/shadow_run.cc, which calls the helpers here."""

from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.torch_hooks.precision import permitted as permitted
from branchsmith.worker._native import ShadowRun

GeneratorStates = list[tuple[Any, Any]]


class ShadowMode(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self, run: ShadowRun) -> None:
        super().__init__()
        self.run = run

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with compat.overrides_off():
            return self.run.dispatch(op, tuple(args), kwargs or {})


def facts(op: Any) -> dict[str, Any]:
    schema = getattr(op, "_schema", None)
    if schema is None:
        return {"name": op.__name__, "is_opaque": True}
    return {
        "name": schema.name.partition("::")[2],
        "is_opaque": op.namespace != "aten",
        "is_view": op.is_view or torch.Tag.inplace_view in op.tags or "unsafe_view" in schema.name,
        "is_seeded": torch.Tag.nondeterministic_seeded in op.tags,
        "arguments": [argument.name for argument in schema.arguments],
        "written": [
            argument.name
            for argument in schema.arguments
            # Batch norm updates its statistics without saying so in its schema.
            if (argument.alias_info and argument.alias_info.is_write)
            or (argument.name.startswith("running_") and "backward" not in schema.name)
        ],
    }


def widened(value: Any) -> Any:
    if isinstance(value, torch.dtype) and value.is_complex:
        return torch.complex128
    return torch.float64 if isinstance(value, torch.dtype) and value.is_floating_point else value


def generator_states(kwargs: dict[str, Any]) -> GeneratorStates:
    defaults = [torch.default_generator, *torch.cuda.default_generators]
    generators = [kwargs["generator"]] if kwargs.get("generator") else defaults
    return [(generator, generator.get_state()) for generator in generators]


def rewind(states: GeneratorStates) -> None:
    for generator, state in states:
        generator.set_state(state)


def redraw(states: GeneratorStates) -> None:
    for generator, _ in states:
        draw = torch.randint(2**31, (), generator=generator, device=generator.device)
        generator.manual_seed(int(draw))
