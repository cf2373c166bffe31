"""The second eager run, which decides whether the candidate differences are real."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from branchsmith.backends.torch_hooks import compat
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import Promises, Record, ScriptReply, ScriptRequest
from branchsmith.worker.runtime import lifetimes, shadow
from branchsmith.worker.runtime.script_job import Host, run_script
from branchsmith.worker.runtime.session import Session


@dataclass(kw_only=True)
class JudgeRequest(ScriptRequest):
    trace: str
    candidates: str
    promises: list[Promises]
    noise: int  # seeds the simulated rounding; 0 for none, and no float64 either


def run(request: JudgeRequest, host: Host) -> ScriptReply:
    return run_script(_Judging, request, ScriptReply(), host)


class _Judging(Session):
    def __init__(self, request: JudgeRequest, reply: ScriptReply) -> None:
        run = _native.ShadowRun(shadow, request.noise) if request.noise else None
        self.mode = shadow.ShadowMode(run) if run else None
        self.judge = _native.Judge(request.trace, request.candidates, request.promises, run)
        super().__init__(request.run, reply, self.judge)

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        with contextlib.ExitStack() as stack:
            if site["kind"] == "call" and "object-lifetime" in self.run.rules:
                stack.enter_context(lifetimes.extended())
            if self.judge.needs_shadow():
                stack.enter_context(compat.beneath_dispatch_modes(self.mode))
            yield []
