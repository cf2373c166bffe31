"""Shows the numbers that Inductor's own generator draws, which never leave its kernels otherwise.

Each draw is passed through an operator that copies it, and that the extension's DrawWatch knows.
"""

import functools
import inspect
import sys
from typing import Any

import torch

from branchsmith.backends.torch_hooks import hooks
from branchsmith.backends.torch_hooks.imports import when_imported

_BOUNDS = {
    "rand": "float low, float high",
    "randn": "float mean, float deviation",
    "randint": "SymInt low, SymInt high",
}


@functools.cache
def expose() -> Any:
    """Returns the library, whose operators last as long as it does."""
    library = torch.library.Library("branchsmith", "FRAGMENT")
    for name, bounds in _BOUNDS.items():
        library.define(f"{name}(Tensor drawn, {bounds}, int site) -> Tensor")
        library.impl(name, _copy, "CompositeExplicitAutograd")
    # Such code must not be taken from the cache by a run that has other operators, or none.
    torch.compiler.config.cache_key_tag += inspect.getsource(sys.modules[__name__])
    when_imported(
        "torch._inductor.compile_fx",
        lambda module: hooks.patch(module, "_recursive_post_grad_passes", _after_passes),
    )
    return library


def _copy(drawn: torch.Tensor, *rest: Any) -> torch.Tensor:
    return drawn.clone()


def _after_passes(original: hooks.Hook, module: Any, *args: Any, **kwargs: Any) -> None:
    original(module, *args, **kwargs)
    nodes = list(module.graph.nodes)
    for place, node in enumerate(nodes):
        if str(node.target) == "prims.inductor_random.default":
            name, bounds, seed = node.args[2], (0.0, 1.0), node.args[1]
        elif str(node.target) == "prims.inductor_randint.default":
            name, bounds, seed = "randint", node.args[:2], node.args[3]
        else:
            continue
        # The seeds are numbered in the program's order, which the passes have since changed.
        number = seed.args[1] if "lookup_seed" in str(seed.target) else len(nodes)
        site = number * len(nodes) + place  # Two draws that wrongly share a seed are still two.
        users = list(node.users)
        with module.graph.inserting_after(node):
            operator = getattr(torch.ops.branchsmith, name).default
            copy = module.graph.call_function(operator, (node, *bounds, site))
        copy.meta.update(node.meta)
        for user in users:
            user.replace_input_with(node, copy)
    module.recompile()
