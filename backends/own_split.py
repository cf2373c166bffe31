"""A backend's own use of torch.fx's split_module: noticing it, and stopping right after it."""

import functools
import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from branchsmith.backends import activity, pipeline, support

# Gets each graph that is split, and the result.
listeners: list[Callable[[Any, Any], None]] = []


@functools.cache
def watch() -> None:
    """Before the backend is imported, since it binds the function."""
    passes: Any = importlib.import_module("torch.fx.passes.split_module")
    original = passes.split_module

    @functools.wraps(original)
    def split_module(m: Any, *args: Any, **kwargs: Any) -> Any:
        root = original(m, *args, **kwargs)
        for listener in listeners:
            listener(m, root)
        return root

    passes.split_module = split_module


def compile_and_announce(backend: Callable[[Any], Any], module: Any) -> Any:
    """Reports the submodules if the backend splits `module` and has not said so itself."""
    splits: list[tuple[Any, list[activity.Part]]] = []

    def note(graph: Any, root: Any) -> None:
        if graph is module:
            parts = [(x.target, getattr(root, x.target)) for x in _calls(root)]
            splits.append(
                (root, [activity.Part(name, support.copied(x), True, "") for name, x in parts])
            )

    announced = activity.current.submodules
    listeners.append(note)
    try:
        compiled = backend(module)
    finally:
        listeners.remove(note)
    if splits and announced == activity.current.submodules:
        root, parts = splits[-1]
        activity.announce(root, [part for part in parts if hasattr(root, part.attribute)])
    return compiled


def _calls(root: Any) -> list[Any]:
    return list(root.graph.find_nodes(op="call_module"))


class _HasSplit(BaseException):
    pass


@dataclass
class _UntilSplit:
    backend: Any
    compiler_name = "until_split"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        unsplit = support.copied(module)

        def stop(graph: Any, root: Any) -> None:
            if graph is module:
                raise _HasSplit(root)

        listeners.append(stop)
        try:
            pipeline.callable_of(self.backend)(module, inputs)
        except _HasSplit as split:
            return split.args[0].forward
        except Exception:
            pass  # What the backend does wrong without splitting belongs to a later stage.
        finally:
            listeners.remove(stop)
        return unsplit.forward


def make(name: str, argument: str, backend: Any) -> _UntilSplit:
    return _UntilSplit(backend)
