"""An eager run that tells the generator what its conditions compare, or where it fails."""

import builtins
import math
import traceback
from dataclasses import dataclass, field
from typing import Any

import torch

from branchsmith.backends.torch_hooks import compat
from branchsmith.worker.jobs.messages import ScriptReply, ScriptRequest
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.runtime.user_code import is_user_file


@dataclass
class Sample:
    condition: int
    call: int
    value: float


@dataclass
class Described:
    dtype: str
    shape: list[int]
    is_dull: bool


@dataclass(kw_only=True)
class ProbeRequest(ScriptRequest):
    pass


@dataclass(kw_only=True)
class ProbeReply(ScriptReply):
    samples: list[Sample] = field(default_factory=list)
    described: list[Described] = field(default_factory=list)
    error_lines: list[int] = field(default_factory=list)  # of the traceback


def run(request: ProbeRequest, host: Host) -> ProbeReply:
    return run_script(_Probing, request, ProbeReply(), host)


class _Probing(Session):
    reply: ProbeReply

    def __init__(self, request: ProbeRequest, reply: ProbeReply) -> None:
        super().__init__(request.run, reply)
        vars(builtins).update(__sample__=self.sample, __describe__=self.describe)

    def describe(self, values: tuple[Any, ...]) -> None:
        for value in values:
            described = Described("", [], False)
            if isinstance(value, torch.Tensor) and not value.is_complex():
                dtype = str(value.dtype).removeprefix("torch.")
                described = Described(dtype, list(value.shape), _is_dull(value.detach()))
            self.reply.described.append(described)

    def sample(self, condition: int, value: Any) -> Any:
        with compat.overrides_off():
            number = float(value.detach() if isinstance(value, torch.Tensor) else value)
        if math.isfinite(number):
            self.reply.samples.append(Sample(condition, self.calls - 1, number))
        return value

    def end(self, error: BaseException | None) -> None:
        if isinstance(error, SyntaxError):
            self.reply.error_lines = [error.lineno or 0]
        elif error is not None:
            frames = traceback.walk_tb(error.__traceback__)
            self.reply.error_lines = [
                line for at, line in frames if is_user_file(at.f_code.co_filename)
            ]


def _is_dull(tensor: Any) -> bool:
    if tensor.numel() < 2:
        return not tensor.numel()
    return bool(tensor.max() == tensor.min() or 2 * tensor.isfinite().sum() < tensor.numel())
