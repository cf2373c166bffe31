"""Carries bounds from rank to rank: each collective is repeated on the centers and on the radii.

That keeps the ranks in step only if all of them do it, so all follow every event.
"""

from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.worker._native import ShadowRun

_BETWEEN_TWO_RANKS = ("send", "recv")


def is_collective(op: Any) -> bool:
    is_distributed = getattr(op, "namespace", "") in ("c10d", "_c10d_functional")
    return is_distributed and not any(word in op.name() for word in _BETWEEN_TWO_RANKS)


def follow(run: ShadowRun, op: Any, args: Any, kwargs: Any) -> Any:
    sources = _floats_in((args, kwargs))
    if not sources or "wait_tensor" in op.name() or "wrap_tensor" in op.name():
        return op(*args, **kwargs)
    bounds = {id(source): run.bound_of(source) for source in sources}

    def repeat(part: int) -> list[Any]:
        given = pytree.tree_map_only(
            torch.Tensor, lambda x: bounds[id(x)][part] if id(x) in bounds else x, (args, kwargs)
        )
        return _written(op, given[0], _awaited(op, *given))

    real = _awaited(op, args, kwargs)
    ranks = torch.distributed.get_world_size() if "reduce" in op.name() else 1
    for received in zip(_written(op, args, real), repeat(0), repeat(1), strict=True):
        run.receive(*received, sources, ranks)
    return real


def _floats_in(values: Any) -> list[Any]:
    return [x for x in pytree.tree_leaves(values) if torch.is_tensor(x) and x.is_floating_point()]


def _written(op: Any, args: Any, result: Any) -> list[Any]:
    """The older operators write to their first argument, and need not return it."""
    return _floats_in(args[0] if op.namespace == "c10d" else result)


def _awaited(op: Any, args: Any, kwargs: Any) -> Any:
    result = op(*args, **kwargs)
    for part in pytree.tree_leaves(result):
        if isinstance(part, torch.ScriptObject):
            torch.distributed.Work.unbox(part).wait()
        elif torch.is_tensor(part) and op.namespace != "c10d":
            torch.ops._c10d_functional.wait_tensor(part)
    return result
