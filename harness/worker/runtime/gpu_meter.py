"""Measures time and memory on the GPUs, for `bench`."""

from collections.abc import Callable

import torch

from branchsmith.backends.torch_hooks import cuda_graphs
from branchsmith.worker.standalone.common import gpus_in_use

_DEFAULT_POOL = (0, 0)


class Stopwatch:
    """Reads the GPUs' own clocks, from before a call's first kernel to after its last."""

    def __init__(self) -> None:
        self._events = {
            gpu: (torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True))
            for gpu in gpus_in_use()
        }

    def start(self) -> None:
        for gpu, (start, _) in self._events.items():
            torch.cuda.synchronize(gpu)
            start.record(torch.cuda.current_stream(gpu))

    def stop(self) -> float:
        """Returns the seconds of the GPU that took the longest."""
        for gpu, (_, end) in self._events.items():
            end.record(torch.cuda.current_stream(gpu))
        for gpu in self._events:
            torch.cuda.synchronize(gpu)
        return max(float(start.elapsed_time(end)) for start, end in self._events.values()) / 1000


def peak_bytes(call: Callable[[], object]) -> int:
    """The most that the call's own tensors hold on the GPUs at once."""
    held = {gpu: torch.cuda.memory_allocated(gpu) for gpu in gpus_in_use()}
    for gpu in held:
        torch.cuda.reset_peak_memory_stats(gpu)
    replays = cuda_graphs.runs()
    call()
    peak = sum(int(torch.cuda.max_memory_allocated(gpu) - held[gpu]) for gpu in held)
    if cuda_graphs.runs() == replays:
        return peak
    # A replay allocates nothing: its tensors lie in a pool that the graphs keep for good.
    segments = torch.cuda.memory_snapshot()
    return peak + sum(
        int(x["total_size"]) for x in segments if x["segment_pool_id"] != _DEFAULT_POOL
    )
