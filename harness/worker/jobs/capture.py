"""A compiled run that records what Dynamo does, and compares nothing."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from branchsmith.backends.torch_hooks import capture, compat
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import (
    Frame,
    FunctionTotals,
    Record,
    ScriptReply,
    ScriptRequest,
)
from branchsmith.worker.runtime.counting import CountingSession
from branchsmith.worker.runtime.script_job import Host, run_script


@dataclass(kw_only=True)
class CaptureRequest(ScriptRequest):
    marked: bool = False  # the script marks where it may break
    counts: bool = False  # count the operations outside graphs
    keeps_guards: bool = False


@dataclass(kw_only=True)
class CaptureReply(ScriptReply):
    frames: list[Frame] = field(default_factory=list)
    functions: list[FunctionTotals] = field(default_factory=list)
    uses_aten: bool = False  # AOTAutograd has run
    uses_inductor: bool = False


def run(request: CaptureRequest, host: Host) -> CaptureReply:
    return run_script(Capturing, request, CaptureReply(), host)


class Capturing(CountingSession):
    reply: CaptureReply

    def __init__(
        self, request: CaptureRequest, reply: CaptureReply, observer: _native.Observer | None = None
    ) -> None:
        super().__init__(request.run, reply, observer, request.marked or request.counts)
        self.runs_eagerly = False
        self.capture = capture.Capture(None, request.keeps_guards, self.operators.compiling)
        if request.counts:
            self.capture.wrap_graph = lambda graph: _native.CountedGraph(self.operators, graph)
        capture.record_into(self.capture)
        compat.align_random_stream()

    @contextlib.contextmanager
    def around(self, site: Record, repeat_of: int = -1) -> Iterator[list[Record]]:
        self.capture.context = {"event": self.index, "site": site, "repeat_of": repeat_of}
        try:
            with self.watching(site) as counts:
                yield counts
        finally:
            self.capture.context = None

    def finish(self) -> None:
        super().finish()
        self.reply.frames, self.reply.functions = self.capture.frames, self.function_totals()
        self.reply.uses_aten = compat.has_used_aot_autograd()
        self.reply.uses_inductor = compat.has_used_inductor()
