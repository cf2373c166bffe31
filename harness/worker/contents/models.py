"""Modules and optimizers, without the bookkeeping that compiling changes."""

from typing import Any

import torch

from branchsmith.backends.torch_hooks import compat
from branchsmith.worker._native import Kind
from branchsmith.worker.contents.base import IT, Contents, Member, is_user_class, named


def read_module(module: Any) -> Contents:
    if compat.is_compiled_module(module):
        return Contents(Kind.TUPLE, "OptimizedModule", members=named(module._modules.items()))
    pairs: list[tuple[str, object]] = []
    for name, value in vars(module).items():
        if name in ("_parameters", "_buffers", "_modules") and hasattr(value, "items"):
            pairs += value.items()
        elif name not in _MODULE_BOOKKEEPING and not name.startswith("__composable_api"):
            pairs.append((name, value))
    members = named(pairs)
    # Hooks are keyed by a counter that compiling advances.
    for name in ("_forward_pre_hooks", "_forward_hooks"):
        if hooks := vars(module).get(name):
            members.append((f".{name}", f"tuple({IT}.{name}.values())", tuple(hooks.values())))
    if is_user_class(type(module)):
        members.append((".__class__", "", type(module)))
    return Contents(Kind.ORDERED, type(module).__name__, members=members)


# Through these lists of DDP's, a weight would be reached first, and be named by a number.
_DDP_SHORTCUTS = {"_module_parameters", "modules_buffers", "named_module_buffers"}
_MODULE_BOOKKEEPING = (frozenset(vars(torch.nn.Module())) | _DDP_SHORTCUTS) - {"training"}


def read_optimizer(optimizer: Any) -> Contents:
    # Compiling sets `capturable` in each group.
    groups: list[Member] = [
        (f".param_groups[{index}][{key!r}]", "", value)
        for index, group in enumerate(optimizer.param_groups)
        for key, value in group.items()
        if key != "capturable"
    ]
    states: list[Member] = [
        (
            f".state[{index}, {position}]",
            f"{IT}.state[{IT}.param_groups[{index}]['params'][{position}]]",
            optimizer.state[parameter],
        )
        for index, group in enumerate(optimizer.param_groups)
        for position, parameter in enumerate(group["params"])
        if optimizer.state.get(parameter)
    ]
    return Contents(Kind.SCOPE, type(optimizer).__name__, members=groups + states)
