"""An eager run in which the values that leave torch are moved within their bounds."""

from dataclasses import dataclass

from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import (
    DrawReading,
    Nudge,
    Promises,
    ScriptReply,
    ScriptRequest,
)
from branchsmith.worker.runtime import shadow
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script


@dataclass(kw_only=True)
class NudgeRequest(ScriptRequest):
    trace: str
    candidates: str
    promises: list[Promises]
    seed: int = 1
    nudge: Nudge
    reading: DrawReading
    output: str  # the file for the judge


def run(request: NudgeRequest, host: Host) -> ScriptReply:
    return run_script(_start, request, ScriptReply(), host)


def _start(request: NudgeRequest, reply: ScriptReply) -> shadow.ShadowedSession:
    bounds = _native.ShadowRun(shadow, request.seed, request.nudge, request.reading)
    files = request.trace, request.candidates
    nudged = _native.NudgedRun(*files, request.promises, bounds, request.output)
    return shadow.ShadowedSession(request.run, reply, nudged, bounds)
