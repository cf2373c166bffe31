"""A result for which eager's own kernel reads freed memory excuses no other result."""

import ctypes

import torch

libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.c_void_p


@torch.library.custom_op("faulty::add_freed", mutates_args=())
def add_freed(x: torch.Tensor) -> torch.Tensor:
    block, fence = libc.malloc(5000), libc.malloc(5000)
    ctypes.memset(block, 1, 5000)
    libc.free(ctypes.c_void_p(block))
    byte = ctypes.c_uint8.from_address(block + 4000).value
    libc.free(ctypes.c_void_p(fence))
    return x + byte


add_freed.register_fake(torch.empty_like)


def right(graph, inputs):
    return lambda x: [x + 107, x * 2]


def wrong(graph, inputs):
    return lambda x: [x + 107, x * 3]


torch.compile(lambda x: (add_freed(x), x * 2), backend=wrong)(torch.ones(4))
