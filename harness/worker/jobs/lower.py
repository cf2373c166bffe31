"""A first run of a generated program, which lowers its graphs and leaves their kernels unbuilt."""

import os
from dataclasses import dataclass, field

from branchsmith.backends.torch_hooks import compat, lowering_ahead
from branchsmith.worker.jobs.messages import Hash, ScriptReply, ScriptRequest
from branchsmith.worker.runtime import coverage
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.session import Session


@dataclass(kw_only=True)
class LowerRequest(ScriptRequest):
    coverage: str  # as for a comparison


@dataclass(kw_only=True)
class LowerReply(ScriptReply):
    process: int = 0  # what was lowered is lost with it
    awaits_build: bool = False
    lines: list[Hash] = field(default_factory=list)
    reached: list[str] = field(default_factory=list)  # lowerings with their dtypes, and rewrites
    kernels: list[str] = field(default_factory=list)  # their sources


def run(request: LowerRequest, host: Host) -> LowerReply:
    lowerer = lowering_ahead.current
    assert lowerer is not None
    lowerer.install()
    with lowerer.first_run():
        reply = run_script(_start, request, LowerReply(process=os.getpid()), host)
    reply.awaits_build = any(kernel.is_waiting for kernel in lowerer.builder.seen)
    reply.lines = coverage.take()
    reply.reached = sorted(lowerer.reached)
    if request.coverage in ("rare", "all"):
        reply.kernels = [kernel.source for kernel in lowerer.builder.seen]
    return reply


def _start(request: LowerRequest, reply: LowerReply) -> Session:
    compat.align_random_stream()
    coverage.start(request.coverage, request.run.pipeline)
    session = Session(request.run, reply)
    session.runs_eagerly = False
    return session
