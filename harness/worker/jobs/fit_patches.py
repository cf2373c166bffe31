"""Says which neutralisers fit this torch, and prepares them for every later child."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from branchsmith.backends.torch_hooks import patches
from branchsmith.worker.jobs.messages import Patch

if TYPE_CHECKING:
    from branchsmith.worker.server.server import Server

RUNS_IN_SERVER = True


@dataclass
class FitPatchesRequest:
    neutralisers: list[list[Patch]]


@dataclass
class FitPatchesReply:
    misfits: list[str]  # for each, why it does not fit beside those before it; empty if it does


def run(request: FitPatchesRequest, server: "Server") -> FitPatchesReply:
    reply = FitPatchesReply([])
    fitting: list[Patch] = []
    for neutraliser in request.neutralisers:
        try:
            patches.use(fitting + neutraliser)
        except Exception as error:
            reply.misfits.append(f"{type(error).__name__}: {error}")
        else:
            reply.misfits.append("")
            fitting += neutraliser
    patches.use([])
    return reply
