"""An eager run that looks for other inputs for the call `explore_at`."""

from dataclasses import dataclass, field
from typing import Any

import torch

from branchsmith.backends.frontends.compile import CompiledFunction
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import Attempt, BranchOutcome, Record, ScriptRequest
from branchsmith.worker.jobs.record import Recording, RecordReply, RecordRequest
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.standalone.variants import SavedCall

_SEARCH_SECONDS = 30


@dataclass(kw_only=True)
class SearchRequest(ScriptRequest):
    reached: list[BranchOutcome]


@dataclass(kw_only=True)
class SearchReply(RecordReply):
    variants: list[str] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)  # one for each variant


def run(request: SearchRequest, host: Host) -> SearchReply:
    return run_script(_Searching, request, SearchReply(), host)


class _Searching(Recording):
    reply: SearchReply

    def __init__(self, request: SearchRequest, reply: SearchReply) -> None:
        super().__init__(RecordRequest(run=request.run, branches=True), reply)
        self.reached = request.reached
        self.attempts: dict[str, Record] = {}

    def explore(self, callee: CompiledFunction, args: tuple[Any, ...], kwargs: Record) -> None:
        saved = SavedCall(callee.subject, args, kwargs)

        def attempt(variant: str) -> Record:
            self.take_outcomes()
            ran = True
            try:
                varied_args, varied_kwargs = saved.vary(variant)
                self.observe_call(callee, varied_args, varied_kwargs, variant)
            except Exception:
                ran = False
            self.attempts[variant] = {"ran": ran, "outcomes": self.take_outcomes()}
            return self.attempts[variant]

        with compat.overrides_off():
            is_exported = {"is_exported": callee.is_refusal is not None}
            inputs = [_describe_input(value) | is_exported for value in saved.inputs]
        self.reply.variants = _native.explore(inputs, self.reached, attempt, _SEARCH_SECONDS)
        self.reply.attempts = [self.attempts.get(variant, {}) for variant in self.reply.variants]


def _describe_input(value: Any) -> Record:
    if type(value) in (int, float, bool):
        return {"kind": type(value).__name__}
    if not isinstance(value, torch.Tensor) or value.layout != torch.strided or value.is_nested:
        return {"kind": "other"}
    sizes, is_floating = list(value.shape), value.is_floating_point()
    return {"kind": "tensor", "dtype": str(value.dtype), "sizes": sizes, "is_floating": is_floating}
