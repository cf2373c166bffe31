"""The first eager run, which writes the trace."""

import contextlib
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import (
    BranchOutcome,
    FunctionTotals,
    MarkReached,
    Record,
    ScriptReply,
    ScriptRequest,
)
from branchsmith.worker.runtime import branches, confinement, lifetimes
from branchsmith.worker.runtime.counting import CountingSession
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.user_code import is_user_file


@dataclass(kw_only=True)
class RecordRequest(ScriptRequest):
    trace: str = ""
    marked: bool = False  # the script marks where it may break
    branches: bool = False  # report which way its data-dependent branches went
    counts: bool = False  # count its operations
    watches_actions: bool = False  # report the files it changes and the commands it starts
    is_confined: bool = False  # and end it at the first action that is not `permitted`
    permitted: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class RecordReply(ScriptReply):
    source: str = ""
    functions: list[FunctionTotals] = field(default_factory=list)
    marks: list[MarkReached] = field(default_factory=list)
    outcomes: list[BranchOutcome] = field(default_factory=list)
    first_calls: list[int] = field(default_factory=list)  # one event for each compiled function
    actions: dict[str, str] = field(default_factory=dict)  # each with the file that it changes


def run(request: RecordRequest, host: Host) -> RecordReply:
    return run_script(Recording, request, RecordReply(), host)


class Recording(CountingSession):
    reply: RecordReply

    def __init__(self, request: RecordRequest, reply: RecordReply) -> None:
        observer = _native.Recorder(request.trace) if request.trace else None
        counts = request.marked or request.counts
        super().__init__(request.run, reply, observer, counts, reads=request.branches)
        self.request = request
        self.source = linecache.getlines(request.run.script)
        lines = enumerate(self.source, 1)
        marks = [number for number, line in lines if line.rstrip().endswith("# may break")]
        self.lines = _native.LineWatch(is_user_file, request.run.script, marks)
        self.first_calls: dict[str, int] = {}
        if request.watches_actions:
            reply.actions = confinement.confine(request.permitted if request.is_confined else None)

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        with contextlib.ExitStack() as stack:
            if site["kind"] == "call":
                self.first_calls.setdefault(site["name"], self.index)
                if "object-lifetime" in self.run.rules and not self.request.marked:
                    stack.enter_context(lifetimes.extended())
                elif self.request.marked or self.request.branches:
                    self.lines.start(self.index)
                    stack.callback(self.lines.stop)
            counts = stack.enter_context(self.watching(site))
            yield counts

    def take_outcomes(self) -> list[Record]:
        readings, jumps = self.operators.take_readings(), self.lines.take_jumps()
        return branches.outcomes(readings, jumps) if self.request.branches else []

    def finish(self) -> None:
        super().finish()
        reply = self.reply
        reply.source, reply.functions = _in_utf8(self.source), self.function_totals()
        reply.marks, reply.outcomes = self.lines.marks(), self.take_outcomes()
        reply.first_calls = list(self.first_calls.values())


def _in_utf8(lines: list[str]) -> str:
    """The driver writes it as that, whatever its coding line said."""
    start = [re.sub(r"^(\s*#.*?coding[:=]\s*)[-\w.]+", r"\1utf-8", line) for line in lines[:2]]
    return "".join(start + lines[2:])
