"""What the dispatcher knows about an operator."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import torch
from torch._C import DispatchKey


def is_faking() -> bool:
    return torch._C._get_dispatch_mode(torch._C._TorchDispatchModeKey.FAKE) is not None


def has_subclass(types: Sequence[Any]) -> bool:
    return any(cls.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__ for cls in types)


@functools.cache
def composite_kernel(op: Any) -> Callable[..., Any] | None:
    """The kernel of an operator that only calls others. Autograd has usually taken these apart."""
    if not hasattr(op, "_schema") or op.namespace not in ("aten", "prims"):
        return None
    if op.namespace == "prims":
        implementation: Callable[..., Any] | None = getattr(op, "impl_aten", None)
        return implementation

    def has(key: DispatchKey) -> bool:
        return bool(torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), key))

    key = DispatchKey.CompositeImplicitAutograd
    if not torch._C._dispatch_has_kernel(op.name()) or not has(key) or has(DispatchKey.CPU):
        return None
    return functools.partial(op._op_dk, key)


@contextlib.contextmanager
def optimizers_as_compiled() -> Iterator[None]:
    """Compiled, torch's optimizers keep their step count in a tensor, so Adam's `1 - beta**step`
    is worked out in float32. Eagerly they take it out, and work in Python's float64."""
    classes = (value for value in vars(torch.optim).values() if isinstance(value, type))
    modules = {sys.modules[cls.__module__] for cls in classes}
    with contextlib.ExitStack() as stack:
        for module in modules:
            if hasattr(module, "_get_value"):
                stack.enter_context(mock.patch.object(module, "_get_value", lambda step: step))
        yield


def torchs_decomposition(op: Any) -> Callable[..., Any] | None:
    # That of cumprod fills a square matrix for each row.
    if op.overloadpacket in (torch.ops.aten.cumprod, torch.ops.aten.cumprod_):
        return None
    function: Callable[..., Any] | None = torch._decomp.decomposition_table.get(op)
    return function
