"""A backend's own use of torch.fx's split_module: noticing it, and stopping right after it."""

import contextlib
import functools
import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from branchsmith.backends import activity, pipeline
from branchsmith.backends.graphs import fx_nodes

_listeners: list[tuple[Any, Callable[[Any], None]]] = []


class BadSplit(AssertionError):
    """Raised by a listener that finds the split itself wrong, such as one that loses a node."""


@contextlib.contextmanager
def listening(module: Any, listener: Callable[[Any], None]) -> Iterator[None]:
    """Calls `listener(split_graph)` if `module` is split. Inner blocks are called first."""
    _listeners.insert(0, (module, listener))
    try:
        yield
    finally:
        del _listeners[0]


@functools.cache
def watch() -> None:
    """Wraps split_module. Call it before importing a backend, which keeps its own reference."""
    passes: Any = importlib.import_module("torch.fx.passes.split_module")
    original = passes.split_module

    @functools.wraps(original)
    def split_module(m: Any, *args: Any, **kwargs: Any) -> Any:
        root = original(m, *args, **kwargs)
        for module, listener in _listeners:
            if module is m:
                listener(root)
        return root

    passes.split_module = split_module


def compile_and_announce(backend: Callable[[Any], Any], module: Any) -> Any:
    """Reports the submodules if the backend splits `module` and has not said so itself."""
    splits: list[tuple[Any, list[activity.Part]]] = []

    def note(root: Any) -> None:
        parts = fx_nodes.submodules(root)
        splits.append(
            (root, [activity.Part(name, fx_nodes.copied(x), True, "") for name, x in parts])
        )

    announced = activity.current.submodules
    with listening(module, note):
        compiled = backend(module)
    if splits and announced == activity.current.submodules:
        root, parts = splits[-1]
        activity.announce(root, [part for part in parts if hasattr(root, part.attribute)])
    return compiled


class _HasSplit(BaseException):
    pass


@dataclass
class _UntilSplit:
    backend: Any
    compiler_name = "until_split"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        unsplit = fx_nodes.copied(module)

        def stop(root: Any) -> None:
            raise _HasSplit(root)

        try:
            with listening(module, stop):
                pipeline.callable_of(self.backend)(module, inputs)
        except _HasSplit as split:
            return split.args[0].forward
        except BadSplit:
            raise
        except Exception:
            pass  # What the backend does wrong without splitting belongs to a later stage.
        return unsplit.forward


def make(name: str, argument: str, backend: Any) -> _UntilSplit:
    return _UntilSplit(backend)
