"""What a child has to do about GPUs. The server never starts CUDA, since it has to fork."""

import os
import re
from collections.abc import Callable
from typing import Any

import torch

from branchsmith.backends import activity

# Documented limits of the set-up, which say nothing about the compiler.
_OBSTACLES = {
    "CUDA.* out of memory|STATUS_.*ALLOC(ATION)?_FAILED": "the GPU ran out of memory",
    "overwritten by a subsequent run": "a result of a CUDA graph is read after the next replay",
}


def start() -> None:
    if not torch.cuda.is_available():
        return
    if turn := int(os.environ.get("BRANCHSMITH_GPU_TURN", 0)):
        every = ",".join(map(str, range(torch.cuda.device_count())))
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", every).split(",")
        turn %= len(visible)
        # All stay visible, so that a script may still name any of them.
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(visible[turn:] + visible[:turn])
    torch.cuda.init()


def note(error: BaseException) -> None:
    """Of an error that ends an event."""
    message = error.args[0] if isinstance(error, RuntimeError) and error.args else None
    for pattern, why in _OBSTACLES.items():
        if isinstance(message, str) and re.search(pattern, message):
            activity.current.obstacle = why


def in_use() -> list[int]:
    """The GPUs on which the process has had tensors. To ask any other would start it."""
    count = torch.cuda.device_count() if torch.cuda.is_initialized() else 0
    return [gpu for gpu in range(count) if torch.cuda.memory_reserved(gpu)]


def synchronizer() -> Callable[[], None] | None:
    gpus = in_use()

    def synchronize() -> None:
        for gpu in gpus:
            torch.cuda.synchronize(gpu)

    return synchronize if gpus else None


def are_sound() -> bool:
    """After a failed assertion or a wrong address, every later CUDA call of a process fails."""
    if "memory" in activity.current.obstacle:
        return False
    try:
        if synchronize := synchronizer():
            synchronize()
    except RuntimeError:
        return False
    return True


def describe(wanted: str) -> dict[str, Any]:
    """Fails if tensors cannot be put on the device that is wanted."""
    try:
        torch.ones(1).to(wanted).item()
    except Exception as error:
        why = str(error).strip().partition("\n")[0]
        return {"status": "failed", "how": f"cannot use the device '{wanted}': {why}"}
    gpus = [torch.cuda.get_device_properties(x) for x in range(torch.cuda.device_count())]
    facts = {
        "cpu_capability": torch.backends.cpu.get_cpu_capability(),
        "cuda": torch.version.cuda or "",
        "gpus": ", ".join(f"{gpu.name} (sm_{gpu.major}{gpu.minor})" for gpu in gpus),
    }
    return {"status": "done", "facts": [{"name": k, "value": v} for k, v in facts.items() if v]}
