"""The states of the global random generators, so that the sides can be kept on one stream."""

import pickle
import random
import sys
from typing import Any

import torch

from branchsmith.worker import _native


def read() -> list[bytes]:
    generators = [_native.bytes_of(generator.get_state()) for generator in _torch_generators()]
    numpy = sys.modules.get("numpy")
    states = (generators, random.getstate(), numpy.random.get_state() if numpy else None)
    return [pickle.dumps(state) for state in states]


def changes(before: list[bytes]) -> list[bytes]:
    return [b"" if now == then else now for now, then in zip(read(), before, strict=True)]


def restore(before: list[bytes], changed: list[bytes]) -> None:
    generators, python, numpy = (
        pickle.loads(new or old) for new, old in zip(changed, before, strict=True)
    )
    for generator, state in zip(_torch_generators(), generators, strict=False):
        with torch._C._DisableTorchDispatch():
            generator.set_state(torch.frombuffer(bytearray(state), dtype=torch.uint8))
    random.setstate(python)
    if numpy:
        sys.modules["numpy"].random.set_state(numpy)


def _torch_generators() -> list[Any]:
    return [torch.default_generator, *torch.cuda.default_generators]
