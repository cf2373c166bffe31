"""Which GPUs a run sees and uses, and what the errors of a device mean."""

import os
import re
import resource

import torch

from branchsmith.backends import activity

_OUT_OF_MEMORY = re.compile("CUDA.* out of memory|STATUS_.*ALLOC(ATION)?_FAILED")
_REFUSED_BYTES = re.compile(r"can't allocate memory: you tried to allocate (\d+) bytes")


def visible_gpus() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them."""
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    every = ",".join(map(str, range(count)))
    names = os.environ.get("CUDA_VISIBLE_DEVICES", every).split(",")
    return [name.strip() for name in names[:count]]


def put_in_order(gpus: list[str]) -> None:
    """The first becomes "cuda". All stay visible, so that a script may still name any of them."""
    if gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpus)


def is_capturing() -> bool:
    """While a script records a CUDA graph of its own, no kernel runs and nothing may be read."""
    return bool(torch.cuda.default_generators and torch.cuda.is_current_stream_capturing())


def _is_due_to_cap(error: BaseException) -> bool:
    """Only under `ulimit` is a sane allocation refused. One beyond the machine is a real fault."""
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    caps = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    if not any(0 <= cap < machine for cap in caps):
        return False
    return any(_is_refused_allocation(each, machine) for each in activity.causes(error))


def _is_refused_allocation(error: BaseException, machine: int) -> bool:
    message = str(error) if type(error) is RuntimeError else ""
    if refused := _REFUSED_BYTES.search(message):
        return int(refused[1]) <= machine
    return isinstance(error, MemoryError) or "std::bad_alloc" in message


def note(error: BaseException) -> None:
    """Makes the run inconclusive if `error` is a lack of memory or a stale graph result."""
    message = error.args[0] if isinstance(error, RuntimeError) and error.args else None
    if isinstance(message, str) and _OUT_OF_MEMORY.search(message):
        activity.current.obstacle = "the GPU ran out of memory"
        activity.current.is_out_of_memory = True
    elif _is_due_to_cap(error):
        activity.current.obstacle = "it ran out of memory under this process's ulimit"
        activity.current.is_out_of_memory = True
    elif isinstance(message, str) and "overwritten by a subsequent run" in message:
        activity.current.obstacle = "a result of a CUDA graph is read after the next replay"
