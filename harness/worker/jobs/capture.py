"""A compiled run that records what Dynamo does, and compares nothing."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from branchsmith.backends.torch_hooks import capture, compat, inductor_draws
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import (
    Frame,
    FunctionTotals,
    Record,
    ScriptReply,
    ScriptRequest,
)
from branchsmith.worker.runtime.counting import CountingSession
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script


@dataclass(kw_only=True)
class CaptureRequest(ScriptRequest):
    marked: bool = False  # the script marks where it may break
    counts: bool = False  # count the operations outside graphs
    keeps_guards: bool = False
    watched: list[str]  # the backends of which to say who runs their graphs


@dataclass(kw_only=True)
class CaptureReply(ScriptReply):
    frames: list[Frame] = field(default_factory=list)
    functions: list[FunctionTotals] = field(default_factory=list)
    uses_aten: bool = False  # AOTAutograd has run
    uses_inductor: bool = False
    has_filled_cache: bool = False  # Inductor's on disk, from which the next run will start


def run(request: CaptureRequest, host: Host) -> CaptureReply:
    return run_script(Capturing, request, CaptureReply(), host)


class Capturing(CountingSession):
    reply: CaptureReply

    def __init__(
        self, request: CaptureRequest, reply: CaptureReply, observer: _native.Observer | None = None
    ) -> None:
        super().__init__(request.run, reply, observer, request.marked or request.counts)
        self.runs_eagerly = False
        self.capture = capture.Capture(None, request.keeps_guards, self.on_compile)
        self.counts, self.watched = request.counts, request.watched
        self.fallback_watches: list[tuple[_native.FallbackWatch, Record]] = []
        self.capture.wrap_graph = self.wrap_graph
        target = request.run.pipeline["target"]
        # Under export, Dynamo only sees what torch itself compiles, such as an eager `cond`.
        self.capture.lists_operators = target["stage"] != "capture" and not target["is_front_end"]
        self.capture.lists_traits = request.run.lists_traits
        capture.record_into(self.capture)
        if request.run.has_own_generator:
            inductor_draws.expose()
        else:
            compat.align_random_stream()

    def on_compile(self, starts: bool) -> None:
        self.operators.compiling(starts)
        if self.observer and not starts:
            self.observer.note_compilation()

    def wrap_graph(self, graph: Any, frame: Record) -> Any:
        if frame.get("site", {}).get("backend") in self.watched:
            graph = _native.FallbackWatch(graph)
            self.fallback_watches.append((graph, frame))
        return _native.CountedGraph(self.operators, graph) if self.counts else graph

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
        self.reply.uses_inductor = compat.inductors_work() > 0
        self.reply.has_filled_cache = compat.has_filled_disk_cache()
        self.reply.backend_work["graph_runs"] = [
            {"graph": number, "function": frame["name"], **_who_ran(watch, frame)}
            for number, (watch, frame) in enumerate(self.fallback_watches)
            if watch.has_run()
        ]


def _who_ran(watch: _native.FallbackWatch, frame: Record) -> Record:
    own = "both" if watch.kernels() else "backend"
    by = "inductor" if frame.get("is_inductors") else own if watch.has_own_work() else "eager"
    return {"by": by, "kernels": watch.kernels()}
