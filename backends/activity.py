"""What the backends of this package report about one run, beside its results."""

import collections
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from branchsmith.backends.graphs import fx_nodes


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
    contract: dict[str, Any] = field(default_factory=dict)  # of the backend at work
    offered: set[str] = field(default_factory=set)  # as BackendWork::offered
    # A backend whose contract allows it has not written to an input of a graph.
    on_lost_write: Callable[[], None] = lambda: None
    # May replace the parts in the split graph.
    on_split: Callable[[Any, list[Part]], None] = lambda root, parts: None


current = Activity()


def start() -> None:
    global current
    current = Activity()


def announce(root: Any, parts: list[Part]) -> None:
    current.submodules += len(parts)
    current.cuts.update(part.reason for part in parts if part.reason)
    for part in parts:
        current.offered |= fx_nodes.typed_operators(part.module) if part.is_supported else set()
    current.on_split(root, parts)


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those that led to it."""
    for _ in range(16):
        if error is None:
            return
        yield error
        error = vars(error).get("inner_exception") or error.__cause__


def stated_refusal(error: BaseException) -> BaseException | None:
    """The cause of `error` by which the backend's contract says that it declines a graph."""
    for cause in causes(error):
        types = {base.__name__ for base in type(cause).__mro__}
        for refusal in current.contract.get("declines", ()):
            is_of_type = refusal["type"].rpartition(".")[2] in types
            if is_of_type and re.search(refusal["pattern"], str(cause)):
                return cause
    return None


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)


def headline(message: str) -> str:
    """The first line, without addresses, so that it is the same in every run."""
    line = without_colours(message).strip().partition("\n")[0]
    return re.sub(r" at 0x[0-9a-f]+", "", line)[:200]
