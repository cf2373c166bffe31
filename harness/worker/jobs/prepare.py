"""Loads into the server what every run with a backend needs."""

import platform
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

import torch

from branchsmith.backends import registry
from branchsmith.backends.torch_hooks import lowering_ahead
from branchsmith.worker.jobs.messages import FactsReply, Pipeline
from branchsmith.worker.runtime import devices

if TYPE_CHECKING:
    from branchsmith.worker.server.server import Server

RUNS_IN_SERVER = True


@dataclass
class PrepareRequest:
    pipeline: Pipeline
    is_for_campaign: bool = False
    builds_ahead: bool = False  # its programs will be lowered ahead, if the backend allows
    confirms: bool = False  # its findings, in fresh children


@dataclass
class PrepareReply(FactsReply):
    gpus: list[str]  # as CUDA_VISIBLE_DEVICES names them


def run(request: PrepareRequest, server: "Server") -> PrepareReply:
    facts = {"torch": torch.__version__, "python": sys.version.split()[0]}
    facts["platform"] = f"{platform.system()} {platform.machine()}"
    with server.preloading():
        facts |= registry.warm_up(request.pipeline, server.cache.folder)
        if request.is_for_campaign:
            target = request.pipeline["target"]
            is_lowered = bool(target["module"]) and target["stage"] != "capture"
            registry.import_ahead(is_lowered)
            if target["builds_kernels"] and request.builds_ahead:
                is_batched = lowering_ahead.prepare(server.cache.folder, request.confirms)
                facts["kernel_builds"] = "batched" if is_batched else "one by one"
    return PrepareReply(facts, devices.visible_gpus())
