"""The compiled run. It compares itself with the eager trace, and records candidate differences."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from branchsmith.backends import activity
from branchsmith.backends.frontends.compile import Call, CompiledFunction
from branchsmith.backends.torch_hooks import compat, hooks, nesting
from branchsmith.worker import _native
from branchsmith.worker.jobs.capture import CaptureReply, CaptureRequest, Capturing
from branchsmith.worker.jobs.messages import Hash, Promises, Record
from branchsmith.worker.runtime import coverage, rules
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script


@dataclass(kw_only=True)
class CompareRequest(CaptureRequest):
    trace: str
    candidates: str
    promises: list[Promises]  # of each backend that the script uses
    eager_events: list[int]  # not compiled even on this side
    cold_events: list[int]  # preceded by a reset of all compiled code
    # Which lines of the compiler and the backend to report, from a child that is not fresh: "new"
    # (that it has not run before), "rare" (that few programs have run), "all", or none if empty.
    coverage: str
    measures: bool = False  # have some calls bounded even if they agree, to state the resolution
    aligns_zero_gradients: bool = False  # make a gradient of zeros None where eager's is, and back
    ignores_strides: bool = False  # to see what lies behind a difference in them
    guards_memory: bool = False  # put a pattern around each tensor, so that an overrun shows
    pinned_quantile: float = 0  # if not 0, every random number is this quantile of its distribution


@dataclass(kw_only=True)
class CompareReply(CaptureReply):
    lines: list[Hash] = field(default_factory=list)


def run(request: CompareRequest, host: Host) -> CompareReply:
    if not request.guards_memory:
        return run_script(_Comparing, request, CompareReply(), host)
    _native.guard_memory(True)
    try:
        return run_script(_Comparing, request, CompareReply(), host)
    finally:
        _native.guard_memory(False)


class _Comparing(Capturing):
    reply: CompareReply

    def __init__(self, request: CompareRequest, reply: CompareReply) -> None:
        files = request.trace, request.candidates
        settings = {**vars(request), "is_marked": request.marked}
        self.comparer = _native.Comparer(*files, request.promises, settings)
        activity.current.on_lost_write = self.comparer.note_lost_write
        super().__init__(request, reply, self.comparer)
        self.request = request
        self.identical_calls: dict[tuple[Any, ...], int] = {}
        self.callee: CompiledFunction | None = None
        self.pinned: tuple[int, ...] = ()  # ids of the arguments marked with mark_static_address
        # A campaign's warm child is spared this, since its findings are repeated in a fresh one.
        self.watch = rules.Watch(self) if request.run.fresh else None
        coverage.start("" if request.run.fresh else request.coverage, request.run.pipeline)
        if request.run.fresh and not request.run.pipeline["target"]["name"]:
            hooks.hook("call_backend", self.call_backend)

    def call_backend(self, original: Call, *args: Any) -> Any:
        """Only a backend of the script's own has any business with the script's objects."""
        name = self.callee.backend.rpartition("| ")[2] if self.callee else ""
        if compat.is_torchs_backend(name) or nesting.backend_depth():
            return original(*args)
        with self.noting_backends_changes():
            return original(*args)

    def observe_call(
        self, callee: CompiledFunction, args: list[Any], kwargs: Record, variant: str = ""
    ) -> Any:
        self.callee = callee
        for each in self.request.promises:
            if each["backend"] == callee.backend:
                activity.current.contract = each["contract"]
        self.pinned = tuple(id(x) for x in (*args, *kwargs.values()) if compat.is_pinned(x))
        return super().observe_call(callee, args, kwargs, variant)

    @contextlib.contextmanager
    def around(self, site: Record, repeat_of: int = -1) -> Iterator[list[Record]]:
        if self._must_recompile() or self.index in self.request.cold_events:
            compat.switch_off_disk_caches()
            compat.forget_compiled_code()
        self.runs_eagerly = self.index in self.request.eager_events
        fingerprint = self.comparer.fingerprint() if site["kind"] == "call" else 0
        key = (self.callee, self.pinned, fingerprint)
        frames_before = len(self.capture.frames)
        try:
            with super().around(site, self.identical_calls.get(key, repeat_of)) as counts:
                yield counts
        except Exception:
            self.reply.raising_events.append(self.index)
            raise
        finally:
            if self.request.guards_memory and _native.take_overrun():
                self.crash("a write outside a tensor's memory")
            if len(self.capture.frames) > frames_before or len(self.identical_calls) > 1024:
                self.identical_calls.clear()
            if fingerprint and not self.runs_eagerly:
                self.identical_calls[key] = self.index
            self.runs_eagerly = False
            if self._must_recompile():
                compat.forget_compiled_code()

    def _must_recompile(self) -> bool:
        subject = self.callee.subject if self.callee else None
        return self.watch is not None and self.watch.must_recompile(subject)

    def finish(self) -> None:
        super().finish()
        self.reply.lines = coverage.take()
