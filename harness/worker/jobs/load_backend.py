"""Fails unless the pipeline can be used."""

from dataclasses import dataclass

from branchsmith.backends import registry
from branchsmith.worker.jobs.messages import FactsReply, Pipeline


@dataclass
class LoadBackendRequest:
    pipeline: Pipeline


def run(request: LoadBackendRequest, host: object) -> FactsReply:
    registry.resolve(request.pipeline)
    registry.try_out(request.pipeline)
    digest = registry.digest_of(request.pipeline)
    return FactsReply({"backend_digest": digest} if digest else {})
