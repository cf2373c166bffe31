"""Builds what is under test from the parts that harness/protocol/pipeline.h describes."""

import functools
import importlib
import json
from collections.abc import Callable, Sequence
from typing import Any

Backend = Callable[[Any, list[Any]], Any]
# (module, name, argument). `module` is ours and has a `make`, or is empty for another's backend.
Part = Sequence[str]


def imported(reference: str) -> Any:
    module, _, path = reference.partition(":")
    return functools.reduce(getattr, path.split("."), importlib.import_module(module))


def named(name: str) -> Any:
    return imported(name) if ":" in name else name


def import_first(parts: Sequence[Part]) -> None:
    for module, name, argument in parts[:-1]:
        if name == "import":
            importlib.import_module(f"{__package__}.{module}" if module else argument)


def with_options(backend: Any, options: dict[str, Any]) -> Any:
    """As `torch.compile(backend=backend, options=options)` hands them over."""
    torch = importlib.import_module("torch")
    if backend == "inductor":
        return torch._TorchCompileInductorWrapper(None, options, None)
    found = callable_of(backend)
    return functools.update_wrapper(lambda *given: found(*given, options=options), found)  # type: ignore[call-arg]


def build(parts: Sequence[Part], own: Any = None, contract: dict[str, Any] | None = None) -> Any:
    """A backend or the name of one of torch's. `own` stands in for a last part without a name.

    Outside a worker, a split is told here what the `contract` keeps from the backend.
    """
    if contract:
        module_of("activity").current.contract = contract
    import_first(parts)
    steps = [part for part in parts[:-1] if part[1] != "import"]
    module, name, argument = parts[-1]
    backend = module_of(module).make(name, argument) if module else named(name) or own
    if argument and not module:
        backend = with_options(backend, json.loads(argument))
    for module, name, argument in reversed(steps):
        backend = module_of(module).make(name, argument, backend)
    return backend


def callable_of(backend: Any) -> Backend:
    found: Backend = importlib.import_module("torch._dynamo").lookup_backend(backend)
    return found


def module_of(name: str) -> Any:
    return importlib.import_module(f"{__package__}.{name}")
