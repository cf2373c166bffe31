"""The end of every graph's file, which holds a copy of this one."""

import contextlib
from typing import Any

import torch

# As it was when the results were recorded.
torch.backends.cudnn.allow_tf32 = False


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
