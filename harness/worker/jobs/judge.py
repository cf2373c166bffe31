"""The second eager run, which decides whether the candidate differences are real."""

import ctypes
from dataclasses import dataclass

from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import DrawReading, Promises, ScriptReply, ScriptRequest
from branchsmith.worker.runtime import shadow
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script

_PERTURB = -6  # mallopt's M_PERTURB, which fills memory as it is allocated and freed


@dataclass(kw_only=True)
class JudgeRequest(ScriptRequest):
    trace: str
    candidates: str
    promises: list[Promises]
    seed: int = 1  # for the operators that are bounded by sampling
    has_bounds: bool = True  # false for a script that cannot run under a dispatch mode
    reading: DrawReading
    has_threads: bool = False
    spoils_freed_memory: bool = False  # so that an eager kernel that reads it gives other values
    nudged_files: list[str]
    nudged_events: list[int]  # for whose sake those were written


def run(request: JudgeRequest, host: Host) -> ScriptReply:
    return run_script(_start, request, ScriptReply(), host)


def _start(request: JudgeRequest, reply: ScriptReply) -> shadow.ShadowedSession:
    if request.spoils_freed_memory:
        ctypes.CDLL(None).mallopt(_PERTURB, 0x55)
    bounds = (
        _native.ShadowRun(shadow, request.seed, {}, request.reading) if request.has_bounds else None
    )
    files = request.trace, request.candidates
    judge = _native.Judge(*files, request.promises, bounds, vars(request))
    return shadow.ShadowedSession(request.run, reply, judge, bounds)
