"""Which lines of torch's compiler, and of the backend under test, a program runs."""

import functools
import mmap
import os
import sys
from typing import Any

from branchsmith.backends import registry
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker import _native

_COMPILER = (
    *("_decomp", "_dynamo", "_functorch", "_higher_order_ops", "_inductor"),
    *("_prims", "_refs", "_subclasses", "fx"),
)
# How many programs report a line before it is no longer watched.
_REPORT_LIMITS = {"new": 0, "rare": 4, "all": 0}

# Python has it from 3.12 on.
_monitoring: Any = getattr(sys, "monitoring", None)
# Made in the server, so that a child knows what those before it have run.
_run_counts = mmap.mmap(-1, 1 << 20)
_current: _native.LineCoverage | None = None


def start(which: str, tested: registry.Pipeline) -> None:
    """`which` is as CompareRequest.coverage. A process watches its first backend only."""
    global _current
    if not which or _monitoring is None:
        return
    if _current is None:
        name_of = functools.partial(_name_of, registry.sources_of(tested))
        _current = _native.LineCoverage(name_of, _monitoring.DISABLE, _run_counts)
        # Debuggers, coverage tools and profilers have the ids below it.
        tool = 4
        _monitoring.use_tool_id(tool, "branchsmith")
        _monitoring.register_callback(tool, _monitoring.events.LINE, _current)
        _monitoring.set_events(tool, _monitoring.events.LINE)
    if which == "all":
        _monitoring.restart_events()
    _current.start(_REPORT_LIMITS[which])


def take() -> list[int]:
    return _current.take() if _current else []


def _name_of(backend_sources: list[str], path: str) -> str:
    for index, source in enumerate(backend_sources):
        if source and path.startswith(source):
            return f"backend{index or ''}/{path.removeprefix(source)}"
    name = path.removeprefix(compat.TORCH_FOLDER)
    return name if name.partition(os.sep)[0] in _COMPILER else ""
