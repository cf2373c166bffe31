"""Fails unless the pipeline can be used."""

from dataclasses import dataclass

from branchsmith.backends import registry
from branchsmith.worker.jobs.messages import FactsReply, Pipeline


@dataclass
class LoadBackendRequest:
    pipeline: Pipeline


@dataclass
class LoadBackendReply(FactsReply):
    contract: str  # the callable's own, as JSON; empty if it has none


def run(request: LoadBackendRequest, host: object) -> LoadBackendReply:
    registry.resolve(request.pipeline)
    registry.try_out(request.pipeline)
    facts = {
        "backend_digest": registry.digest_of(request.pipeline),
        "backend_version": registry.version_of(request.pipeline),
    }
    known = {name: value for name, value in facts.items() if value}
    return LoadBackendReply(known, registry.contract_of(request.pipeline))
