"""Keeps CUDA from starting in the fork server, whose children could otherwise not use a GPU."""

import ctypes
import functools
import os
from collections.abc import Callable
from unittest import mock

import torch

# CUDA_ERROR_NOT_INITIALIZED, and what the toolkit's stub library answers to every call.
_NOT_STARTED = (3, 34)


@functools.cache
def _library() -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None


def is_installed() -> bool:
    """Whether the machine has NVIDIA's driver. Its GPUs may still be hidden or unusable."""
    return _library() is not None


def has_started() -> bool:
    """Whether this process has called cuInit, through torch or any other library."""
    count_devices = getattr(_library(), "cuDeviceGetCount", None)
    if count_devices is None:
        return False
    return count_devices(ctypes.byref(ctypes.c_int())) not in _NOT_STARTED


def answer_without_starting() -> Callable[[], object]:
    """Until the result is called, torch knows how many GPUs work without asking the driver.

    Several of torch's modules call `is_available` on import. NVML could answer that too, but it
    also counts GPUs that cannot be used.
    """
    if not torch.backends.cuda.is_built():
        return lambda: None
    pid = os.fork()
    if pid == 0:
        try:
            os._exit(torch._C._cuda_getDeviceCount())
        finally:
            os._exit(0)
    count = max(0, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    patch = mock.patch.object(torch._C, "_cuda_getDeviceCount", lambda: count)
    patch.start()
    return patch.stop
