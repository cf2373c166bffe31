"""What the backends of this package report about one run, beside its results."""

import collections
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Part:
    """A submodule of a graph that has been split."""

    attribute: str  # its name in the split graph
    module: Any  # as it was before any compiler saw it
    is_supported: bool
    reason: str  # why the graph is cut before it
    fallback: str = "eager"  # what runs it if it is not supported


@dataclass
class Activity:
    submodules: int = 0
    withheld: bool = False  # our split runs part of a graph eagerly
    handed_over: bool = False  # the backend has run at least one graph or submodule
    cuts: collections.Counter[str] = field(default_factory=collections.Counter)
    kernels: set[object] = field(default_factory=set)  # Triton kernels that were interpreted
    cubins: set[object] = field(default_factory=set)
    # Why the run is inconclusive. Kept here, since the script could catch an exception.
    obstacle: str = ""
    declined: str | None = None  # the backend's reason, if that is the obstacle
    is_out_of_memory: bool = False
    # May replace the parts in the split graph.
    on_split: Callable[[Any, list[Part]], None] = lambda root, parts: None


current = Activity()


def start() -> None:
    global current
    current = Activity()


def announce(root: Any, parts: list[Part]) -> None:
    current.submodules += len(parts)
    current.cuts.update(part.reason for part in parts if part.reason)
    current.on_split(root, parts)


def headline(message: str) -> str:
    """The first line, without addresses, so that it is the same in every run."""
    return re.sub(r" at 0x[0-9a-f]+", "", message.strip().partition("\n")[0])[:200]
