"""Routes the script's compiled calls and backward passes through a listener.

Both sides get the objects that torch.compile really makes; only the innermost wrapper is ours.
"""

import functools
import os
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import torch

from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.torch_hooks import nesting
from branchsmith.backends.steps import own_split
from branchsmith.backends import pipeline
from branchsmith.backends import registry

Call = Callable[..., Any]


@dataclass(eq=False)
class Target:
    """Something that the script has compiled."""

    subject: Any  # the function or module
    name: str
    backend: str
    eager: Call
    compiled: Call


class Listener(Protocol):
    def call(self, target: Target, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any: ...

    def backward(self, run: Callable[[], Any]) -> Any: ...

    def instead_of_internal(self, function: Call) -> Call | None:
        """What runs in place of a function that torch compiles for itself, as torch.cond does."""


@dataclass
class _Settings:
    listener: Listener | None = None
    backend: str = ""  # in place of the script's own


settings = _Settings()


@functools.cache
def install() -> None:
    here = os.path.dirname(__file__)
    compat.hide_from_dynamo(here + os.sep, os.path.join(os.path.dirname(here), "worker", ""))
    own_split.watch()
    compat.hook("optimize", _optimize)
    compat.hook("wrap_callable", _wrap_callable)
    compat.hook("run_backward", _run_backward)
    # A data loader's worker must not write to its parent's trace.
    os.register_at_fork(after_in_child=lambda: setattr(settings, "listener", None))


def _is_torchs_own_request() -> bool:
    frame: types.FrameType | None = sys._getframe()
    on_behalf = (compat.TORCH_FOLDER + "__init__.py", compat.TORCH_FOLDER + "compiler")
    while frame and frame.f_code.co_filename.startswith((os.path.dirname(__file__), *on_behalf)):
        frame = frame.f_back
    file = frame.f_code.co_filename if frame else ""
    return file.startswith(compat.TORCH_FOLDER) and not file.endswith("nn/modules/module.py")


def _optimize(original: Call, backend: Any = "inductor", *args: Any, **kwargs: Any) -> Any:
    if _is_torchs_own_request() or nesting.backend_depth():
        return original(backend, *args, **kwargs)
    name = registry.name_of(backend)
    if registry.keeps_the_scripts_own(settings.backend):
        name, backend = settings.backend + name, pipeline.build(settings.backend, own=backend)
    elif settings.backend and settings.backend != name:
        name, backend = settings.backend, registry.resolve(settings.backend)
    context = original(backend, *args, **kwargs)
    if hasattr(context, "callback"):
        # The callback, unlike the context, survives a deep copy of a compiled module.
        context.callback.branchsmith_backend = name
    return context


def _wrap_callable(original: Call, context: Any, function: Any) -> Any:
    compiled = original(context, function)
    # A module or a class comes back here with its `__call__`.
    if not isinstance(compiled, types.FunctionType):
        return compiled
    backend = getattr(context.callback, "branchsmith_backend", None)
    subject = _subject_of(function)
    name = getattr(subject, "__qualname__", type(subject).__qualname__)
    target = Target(subject, name, backend or "", function, compiled)

    @functools.wraps(compiled)
    def observed(*args: Any, **kwargs: Any) -> Any:
        listener = settings.listener
        if listener is None:
            return compiled(*args, **kwargs)
        if backend is None:
            return (listener.instead_of_internal(function) or compiled)(*args, **kwargs)
        return listener.call(target, args, kwargs)

    compat.take_place_of(observed, compiled)
    return observed


def _subject_of(function: Any) -> Any:
    if isinstance(function, types.FunctionType):
        inner = getattr(function, "__wrapped__", None)
    elif getattr(function, "__name__", "") in ("_call_impl", "_wrapped_call_impl"):
        inner = getattr(function, "__self__", None)
    else:
        inner = None
    return inner if isinstance(inner, torch.nn.Module) else function


def _run_backward(original: Call, *args: Any, **kwargs: Any) -> Any:
    if settings.listener is None:
        return original(*args, **kwargs)
    return settings.listener.backward(functools.partial(original, *args, **kwargs))
