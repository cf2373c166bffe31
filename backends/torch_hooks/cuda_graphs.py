"""Follows Inductor's CUDA graphs, whose results are valid only until the next step starts."""

import sys
from dataclasses import dataclass, field
from typing import Any


@dataclass
class _Seen:
    is_watching: bool = False
    runs: int = 0
    expired: list[int] = field(default_factory=list)


_seen = _Seen()


def watch() -> None:
    """Does nothing until a script has made Inductor import its CUDA graphs."""
    trees = sys.modules.get("torch._inductor.cudagraph_trees")
    if trees is None or _seen.is_watching:
        return
    _seen.is_watching = True
    current_node = trees.CUDAGraphTreeManager.current_node

    def move_to(manager: Any, node: Any) -> None:
        previous = getattr(manager, "_current_node", None)
        if node is not None:
            _seen.runs += 1
        # A manager without roots is shutting down, and will not use the memory again.
        elif previous is not None and manager.roots is not None:
            _seen.expired += filter(None, (live() for live in previous.path_live_weakrefs()))
        current_node.fset(manager, node)

    trees.CUDAGraphTreeManager.current_node = current_node.setter(move_to)


def take_expired() -> list[int]:
    """The addresses of the storages whose memory the graphs have taken back since the last call."""
    expired, _seen.expired = _seen.expired, []
    return expired


def runs() -> int:
    """How often a graph has been warmed up, recorded or replayed."""
    return _seen.runs
