"""Builds the kernels of all the programs that have been lowered ahead."""

import os
from dataclasses import dataclass

from branchsmith.backends.torch_hooks import lowering_ahead
from branchsmith.worker.jobs.messages import ScriptRequest


@dataclass(kw_only=True)
class BuildKernelsRequest(ScriptRequest):
    pass


@dataclass
class BuildKernelsReply:
    process: int


def run(request: BuildKernelsRequest, host: object) -> BuildKernelsReply:
    if lowering_ahead.current:
        lowering_ahead.current.builder.build_waiting()
    return BuildKernelsReply(os.getpid())
