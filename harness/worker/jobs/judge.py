"""The second eager run, which decides whether the candidate differences are real."""

from dataclasses import dataclass

from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import DrawReading, Promises, ScriptReply, ScriptRequest
from branchsmith.worker.runtime import shadow
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script


@dataclass(kw_only=True)
class JudgeRequest(ScriptRequest):
    trace: str
    candidates: str
    promises: list[Promises]
    seed: int = 1  # for the operators that are bounded by sampling
    has_bounds: bool = True  # false for a script that cannot run under a dispatch mode
    reading: DrawReading
    has_threads: bool = False
    nudged_files: list[str]
    nudged_events: list[int]  # for whose sake those were written


def run(request: JudgeRequest, host: Host) -> ScriptReply:
    return run_script(_start, request, ScriptReply(), host)


def _start(request: JudgeRequest, reply: ScriptReply) -> shadow.ShadowedSession:
    bounds = (
        _native.ShadowRun(shadow, request.seed, {}, request.reading) if request.has_bounds else None
    )
    files = request.trace, request.candidates
    judge = _native.Judge(*files, request.promises, bounds, vars(request))
    return shadow.ShadowedSession(request.run, reply, judge, bounds)
