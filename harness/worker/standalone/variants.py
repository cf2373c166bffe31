"""Calls that --explore adds: one of the script's calls again, with changed inputs.

A variant is a line of Python that uses these functions. A reproducer holds a copy of this file.
"""

from types import CellType
from typing import Any

import torch
from torch.utils import _pytree as pytree


class SavedCall:
    """A call's arguments as they were before it ran."""

    def __init__(self, function: Any, args: Any, kwargs: Any) -> None:
        self.function = function
        inputs, self.structure = pytree.tree_flatten((list(args), kwargs))
        with torch._C.DisableTorchFunction():
            self.inputs = copied(inputs)

    def vary(self, variant: str) -> Any:
        """The arguments and keywords of the variant."""
        with torch._C.DisableTorchFunction():
            inputs = copied(self.inputs)
            exec(variant, globals(), {"inputs": inputs, "function": self.function})
        return pytree.tree_unflatten(inputs, self.structure)


def like(old: Any, values: Any) -> Any:
    if isinstance(old, torch.nn.Parameter):
        return torch.nn.Parameter(values, old.requires_grad)
    return values.as_subclass(type(old)).detach().requires_grad_(old.requires_grad)


def copied(inputs: list[Any]) -> list[Any]:
    copies = {id(x): like(x, x.detach().clone()) for x in inputs if isinstance(x, torch.Tensor)}
    return [copies.get(id(x), x) for x in inputs]


def moved(
    old: Any,
    scale: float = 1,
    shift: float = 0,
    noise: float = 0,
    seed: int = 0,
    element: int | None = None,
) -> Any:
    if not isinstance(old, torch.Tensor):
        return old * scale + shift
    values = old.detach().cpu().double().flatten() * scale
    values[slice(None) if element is None else element] += shift
    values += noise * torch.randn(len(values), generator=torch.Generator().manual_seed(seed))
    if not old.is_floating_point():
        values = values > 0.5 if old.dtype == torch.bool else values.round().long()
    return like(old, torch.empty_like(old.detach()).copy_(values.reshape(old.shape)))


def restrided(old: Any) -> Any:
    values = old.detach()
    if values.dim() == 1:
        return like(old, values.repeat_interleave(2)[::2])
    return like(old, values.mT.contiguous().mT)


def stacked(old: Any) -> Any:
    return like(
        old, torch.stack([old.detach(), old.detach().flip(-1) if old.dim() else old.detach()])
    )


def first_row(old: Any) -> Any:
    return like(old, old.detach()[0].clone())


def with_other_requires_grad(old: Any) -> Any:
    return like(old, old.detach()).requires_grad_(not old.requires_grad)


def resize(inputs: list[Any], old_size: int, new_size: int) -> None:
    for index, old in enumerate(inputs):
        if isinstance(old, torch.Tensor):
            values = old.detach()
            repeating = torch.arange(new_size, device=old.device) % old_size
            for dim in range(old.dim()):
                if old.shape[dim] == old_size:
                    values = values.index_select(dim, repeating)
            inputs[index] = like(old, values)


def change_dtype(inputs: list[Any]) -> None:
    other = {torch.float32: torch.float64, torch.int64: torch.int32, torch.int32: torch.int64}
    for index, old in enumerate(inputs):
        if isinstance(old, torch.Tensor) and (old.is_floating_point() or old.dtype in other):
            inputs[index] = like(old, old.detach().to(other.get(old.dtype, torch.float32)))


def modules_near(function: Any, inputs: list[Any]) -> list[Any]:
    near = [function, getattr(function, "__self__", None), *inputs]
    if hasattr(function, "__code__"):
        near += [function.__globals__.get(name) for name in function.__code__.co_names]
        near += [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
    return [x for x in near if isinstance(x, torch.nn.Module)]


def switch_training(function: Any, inputs: list[Any]) -> None:
    modules = [(x, x.training) for x in modules_near(function, inputs)]
    if not modules:
        raise LookupError("no module to switch")
    for module, was_training in modules:
        module.train(not was_training)
