"""The states of the global random generators, so that the sides can be kept on one stream."""

import pickle
import random
import sys
from typing import Any

import torch

from branchsmith.worker import _native


def read(with_numpy: bool) -> list[Any]:
    # Dynamo starts CUDA for any frame, so a GPU that has drawn nothing is as one not yet started.
    gpus = enumerate(torch.cuda.default_generators)
    drawn = {gpu: _state_of(generator) for gpu, generator in gpus if generator.get_offset()}
    generators = (_state_of(torch.default_generator), drawn)
    numpy = sys.modules.get("numpy") if with_numpy else None
    return [generators, random.getstate(), numpy and pickle.dumps(numpy.random.get_state())]


def changes(before: list[Any]) -> list[bytes]:
    states = zip(read(with_numpy=bool(before[2])), before, strict=True)
    return [b"" if now == then else pickle.dumps(now) for now, then in states]


def restore(before: list[Any], changed: list[bytes]) -> None:
    generators, python, numpy = (
        pickle.loads(new) if new else old for new, old in zip(changed, before, strict=True)
    )
    on_cpu, drawn = generators
    _set_state(torch.default_generator, on_cpu)
    for gpu, generator in enumerate(torch.cuda.default_generators):
        if gpu in drawn:
            _set_state(generator, drawn[gpu])
        else:
            generator.set_offset(0)
    random.setstate(python)
    if numpy:
        sys.modules["numpy"].random.set_state(pickle.loads(numpy))


def _state_of(generator: Any) -> bytes:
    return _native.bytes_of(generator.get_state())


def _set_state(generator: Any, state: bytes) -> None:
    with torch._C._DisableTorchDispatch():
        generator.set_state(torch.frombuffer(bytearray(state), dtype=torch.uint8))
