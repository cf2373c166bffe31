"""Builds what is under test from its one-line name, which harness/protocol/pipeline.h describes.

A reproducer carries this file, and those that `files_of` names.
"""

import functools
import importlib
import re
from collections.abc import Callable
from typing import Any

Backend = Callable[[Any, list[Any]], Any]

_STEP = re.compile(r"(pass|split|random-split|until-split)(?:\(([^()]*)\))? \| (.*)", re.DOTALL)
_BACKEND = re.compile(r"([^(]*)(?:\((.*)\))?", re.DOTALL)

_SPLIT = ("split", "operator_support", "fx_nodes", "splice", "activity")
_MODES = ("reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs")
# The first module of each has a function `make`, and needs the others.
_MODULES = {
    "pass": ("user_pass", "activity"),
    "split": _SPLIT,
    "random-split": _SPLIT,
    "until-split": ("own_split", "fx_nodes", "activity"),
    "thunder": ("thunder_backend", "own_split", "fx_nodes", "activity"),
    "inductor-triton": ("triton_backend", "triton_interpreter", "triton_numerics", "activity"),
    **dict.fromkeys(_MODES, ("inductor_modes",)),
}
OWN_BACKENDS = ("inductor-triton", "thunder", *_MODES)


def stages_of(text: str) -> list[tuple[str, str]]:
    """Each step and then the backend, by name and argument."""
    if step := _STEP.fullmatch(text):
        return [(step[1], step[2] or ""), *stages_of(step[3])]
    backend = _BACKEND.fullmatch(text)
    return [(backend[1], backend[2] or "") if backend else (text, "")]


def files_of(text: str) -> list[str]:
    """None for a backend that torch or the user provides."""
    modules = {module for name, _ in stages_of(text) for module in _MODULES.get(name, ())}
    return [f"{module}.py" for module in sorted(modules | {"pipeline"})] if modules else []


def imported(reference: str) -> Any:
    module, _, path = reference.partition(":")
    return functools.reduce(getattr, path.split("."), importlib.import_module(module))


def build(text: str, own: Any = None) -> Any:
    """A backend or the name of one of torch's. `own` stands in if `text` ends after a step."""
    *steps, (name, argument) = stages_of(text)
    if name in _MODULES:
        backend = _module_of(name).make(name, argument)
    else:
        backend = imported(name) if ":" in name else name or own
    for name, argument in reversed(steps):
        backend = _module_of(name).make(name, argument, backend)
    return backend


def callable_of(backend: Any) -> Backend:
    found: Backend = importlib.import_module("torch._dynamo").lookup_backend(backend)
    return found


def _module_of(name: str) -> Any:
    return importlib.import_module(f"{__package__}.{_MODULES[name][0]}")
