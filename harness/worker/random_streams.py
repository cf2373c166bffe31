"""The states of the global random generators, so that the sides can be kept on one stream."""

import pickle
import random
import sys
from typing import Any

import torch

from branchsmith.worker import _native


def read(with_numpy: bool) -> list[Any]:
    generators = [_native.bytes_of(generator.get_state()) for generator in _torch_generators()]
    numpy = sys.modules.get("numpy") if with_numpy else None
    return [generators, random.getstate(), numpy and pickle.dumps(numpy.random.get_state())]


def changes(before: list[Any]) -> list[bytes]:
    states = zip(read(with_numpy=bool(before[2])), before, strict=True)
    return [b"" if now == then else pickle.dumps(now) for now, then in states]


def restore(before: list[Any], changed: list[bytes]) -> None:
    generators, python, numpy = (
        pickle.loads(new) if new else old for new, old in zip(changed, before, strict=True)
    )
    for generator, state in zip(_torch_generators(), generators, strict=False):
        with torch._C._DisableTorchDispatch():
            generator.set_state(torch.frombuffer(bytearray(state), dtype=torch.uint8))
    random.setstate(python)
    if numpy:
        sys.modules["numpy"].random.set_state(pickle.loads(numpy))


def _torch_generators() -> list[Any]:
    return [torch.default_generator, *torch.cuda.default_generators]
