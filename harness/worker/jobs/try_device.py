"""Fails unless tensors can be put on a device, and describes the processor and the GPUs."""

from dataclasses import dataclass

import torch

from branchsmith.worker.jobs.messages import FactsReply, JobFailed
from branchsmith.worker.runtime import devices


@dataclass
class TryDeviceRequest:
    device: str


def run(request: TryDeviceRequest, host: object) -> FactsReply:
    try:
        torch.ones(1).to(request.device).item()
    except Exception as error:
        raise JobFailed(f"cannot use the device '{request.device}': {str(error).strip()}") from None
    gpus = list(map(torch.cuda.get_device_properties, range(len(devices.visible_gpus()))))
    facts = {
        "cpu_capability": torch.backends.cpu.get_cpu_capability(),
        "cuda": torch.version.cuda or "",
        "gpus": ", ".join(f"{gpu.name} (sm_{gpu.major}{gpu.minor})" for gpu in gpus),
    }
    return FactsReply({name: value for name, value in facts.items() if value})
