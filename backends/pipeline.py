"""Builds what is under test from the parts that harness/protocol/pipeline.h describes."""

import functools
import importlib
from collections.abc import Callable, Sequence
from typing import Any

Backend = Callable[[Any, list[Any]], Any]
# (module, name, argument). `module` is ours and has a `make`, or is empty for another's backend.
Part = Sequence[str]


def imported(reference: str) -> Any:
    module, _, path = reference.partition(":")
    return functools.reduce(getattr, path.split("."), importlib.import_module(module))


def build(parts: Sequence[Part], own: Any = None) -> Any:
    """A backend or the name of one of torch's. `own` stands in for a last part without a name."""
    *steps, (module, name, argument) = parts
    if module:
        backend = module_of(module).make(name, argument)
    else:
        backend = imported(name) if ":" in name else name or own
    for module, name, argument in reversed(steps):
        backend = module_of(module).make(name, argument, backend)
    return backend


def callable_of(backend: Any) -> Backend:
    found: Backend = importlib.import_module("torch._dynamo").lookup_backend(backend)
    return found


def module_of(name: str) -> Any:
    return importlib.import_module(f"{__package__}.{name}")
