"""Which GPUs a run sees and uses, and what their errors mean."""

import os
import re
from typing import Any

import torch

from branchsmith.backends import activity

# Documented limits of the set-up, which say nothing about the compiler.
_OBSTACLES = {
    "CUDA.* out of memory|STATUS_.*ALLOC(ATION)?_FAILED": "the GPU ran out of memory",
    "overwritten by a subsequent run": "a result of a CUDA graph is read after the next replay",
}


def visible_gpus() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them."""
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    every = ",".join(map(str, range(count)))
    return [name.strip() for name in os.environ.get("CUDA_VISIBLE_DEVICES", every).split(",")][
        :count
    ]


def put_in_order(gpus: list[str]) -> None:
    """The first becomes "cuda". All stay visible, so that a script may still name any of them."""
    if gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpus)


def is_capturing() -> bool:
    """While a script records a CUDA graph of its own, no kernel runs and nothing may be read."""
    return bool(torch.cuda.default_generators and torch.cuda.is_current_stream_capturing())


def note(error: BaseException) -> None:
    """Of an error that ends an event."""
    message = error.args[0] if isinstance(error, RuntimeError) and error.args else None
    for pattern, why in _OBSTACLES.items():
        if isinstance(message, str) and re.search(pattern, message):
            activity.current.obstacle = why


def describe(wanted: str) -> dict[str, Any]:
    """Fails if tensors cannot be put on the device that is wanted."""
    try:
        torch.ones(1).to(wanted).item()
    except Exception as error:
        why = str(error).strip().partition("\n")[0]
        return {"status": "failed", "how": f"cannot use the device '{wanted}': {why}"}
    gpus = list(map(torch.cuda.get_device_properties, range(len(visible_gpus()))))
    facts = {
        "cpu_capability": torch.backends.cpu.get_cpu_capability(),
        "cuda": torch.version.cuda or "",
        "gpus": ", ".join(f"{gpu.name} (sm_{gpu.major}{gpu.minor})" for gpu in gpus),
    }
    return {"status": "done", "facts": [{"name": k, "value": v} for k, v in facts.items() if v]}
