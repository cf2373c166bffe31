"""The end of every graph's file, which holds a copy of this one."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch


@contextlib.contextmanager
def float32_precision(matmul: str, cudnn_tf32: bool) -> Iterator[None]:
    before = torch.get_float32_matmul_precision(), torch.backends.cudnn.allow_tf32
    torch.set_float32_matmul_precision(matmul)
    torch.backends.cudnn.allow_tf32 = cudnn_tf32
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before[0])
        torch.backends.cudnn.allow_tf32 = before[1]


def real_inputs(saved: dict[str, Any], written: list[int]) -> list[Any]:
    """Also puts the random generators back to where they were before the call."""
    generators = (torch.default_generator, *torch.cuda.default_generators)
    for generator, state in zip(generators, saved["rng"], strict=False):
        generator.set_state(state)
    return writable(saved["inputs"], written)


def writable(inputs: list[Any], written: list[int]) -> list[Any]:
    """Autograd refuses a write to a leaf, and every tensor that is loaded or drawn is one."""
    return [x.clone() if index in written else x for index, x in enumerate(inputs)]


def call(graph: Any, inputs: list[Any], contexts: list[Any]) -> Any:
    with contextlib.ExitStack() as stack:
        for context in contexts:
            stack.enter_context(context)
        return graph(*inputs)
