"""Routes a script's `torch.compile` calls and backward passes through a listener.

Both sides get the objects that torch.compile really makes; only the innermost wrapper is ours. The
worker, the pytest plugin and every reproducer, which holds a copy, run scripts this way.
"""

import functools
import importlib
import os
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch

from branchsmith.backends.torch_hooks.hooks import (
    TORCH_FOLDER,
    hide_from_dynamo,
    hook,
    take_place_of,
)
from branchsmith.backends.torch_hooks.nesting import backend_depth

Call = Callable[..., Any]


@dataclass(eq=False)
class CompiledFunction:
    subject: Any  # the function or module; for an exported one, its tensors at most
    name: str
    backend: str
    eager: Call
    compiled: Call
    options: dict[str, Any] = field(default_factory=dict)  # Inductor's, from `torch.compile`
    is_refusal: Callable[[Exception], bool] | None = None  # only what is exported may refuse


class Listener(Protocol):
    def call(
        self, callee: CompiledFunction, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any: ...

    def backward(self, run: Callable[[], Any]) -> Any: ...

    def instead_of_internal(self, function: Call) -> Call | None:
        """What runs in place of a function that torch compiles for itself, as torch.cond does."""


@dataclass
class _Settings:
    listener: Listener | None = None
    # What replaces the script's own backend. With a bar at its end, as in "split | ", it names
    # only steps, after which the script's own backend runs.
    pipeline: str = ""
    build: Call = lambda own: own
    reference: str = ""  # a backend that replaces even the pipeline, on the side that is trusted
    asks_for_freezing: bool = False  # the script has, among the options of a `torch.compile`
    build_package: Call = lambda build, program: build()  # of AOTInductor
    note_unobserved: Call = lambda what: None  # compiled code that has no eager side


settings = _Settings()
_OWN_FILES = (sys._getframe().f_code.co_filename, hook.__code__.co_filename)


@functools.cache
def install(*hidden: str) -> None:
    """`hidden` are the files and folders of the listener, which Dynamo must not compile."""
    importlib.import_module("torch._dynamo")
    hide_from_dynamo(*_OWN_FILES, *hidden)
    hook("optimize", _optimize)
    hook("wrap_callable", _wrap_callable)
    hook("run_backward", _run_backward)
    # A data loader's worker must not write to its parent's trace.
    os.register_at_fork(after_in_child=lambda: setattr(settings, "listener", None))


def _is_torchs_own_request() -> bool:
    frame: types.FrameType | None = sys._getframe()
    on_behalf = (*_OWN_FILES, TORCH_FOLDER + "__init__.py", TORCH_FOLDER + "compiler")
    while frame and frame.f_code.co_filename.startswith(on_behalf):
        frame = frame.f_back
    file = frame.f_code.co_filename if frame else ""
    return file.startswith(TORCH_FOLDER) and not file.endswith("nn/modules/module.py")


def _name_of(backend: Any) -> str:
    if isinstance(backend, str):
        return backend
    name = getattr(backend, "compiler_name", None) or getattr(backend, "__name__", None)
    # torch names a callable object by its repr, which holds an address.
    return name if isinstance(name, str) and name.isidentifier() else "the script's backend"


def _optimize(original: Call, backend: Any = "inductor", *args: Any, **kwargs: Any) -> Any:
    if _is_torchs_own_request() or backend_depth():
        return original(backend, *args, **kwargs)
    name = _name_of(backend)
    options = getattr(backend, "config", {}) if name == "inductor" else {}
    if options.get("freezing"):
        settings.asks_for_freezing = True
    if settings.pipeline not in ("", name):
        name = settings.pipeline + (name if settings.pipeline.endswith("| ") else "")
        backend = settings.build(backend)
    front_end = getattr(backend, "in_place_of_compile", None)
    context = original(settings.reference or ("eager" if front_end else backend), *args, **kwargs)
    if hasattr(context, "callback"):
        # The callback, unlike the context, survives a deep copy of a compiled module.
        context.callback.branchsmith_backend = name
        context.callback.branchsmith_options = options
        context.callback.branchsmith_front_end = front_end and functools.partial(
            front_end, is_dynamic=bool(kwargs.get("dynamic"))
        )
    return context


def _wrap_callable(original: Call, context: Any, function: Any) -> Any:
    compiled = original(context, function)
    # A module or a class comes back here with its `__call__`.
    if not isinstance(compiled, types.FunctionType):
        return compiled
    backend = getattr(context.callback, "branchsmith_backend", None)
    subject = _subject_of(function)
    name = getattr(subject, "__qualname__", type(subject).__qualname__)
    options = getattr(context.callback, "branchsmith_options", {})
    callee = CompiledFunction(subject, name, backend or "", function, compiled, options)
    if front_end := getattr(context.callback, "branchsmith_front_end", None):
        callee.compiled, callee.is_refusal = front_end(function), lambda error: False

    @functools.wraps(compiled)
    def observed(*args: Any, **kwargs: Any) -> Any:
        listener = settings.listener
        if listener is None:
            return compiled(*args, **kwargs)
        if backend is None:
            return (listener.instead_of_internal(function) or compiled)(*args, **kwargs)
        return listener.call(callee, args, kwargs)

    take_place_of(observed, compiled)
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
