"""The switch for the documented rule that compiled code promises nothing about when objects die."""

import contextlib
import sys
import types
import weakref
from collections.abc import Iterator
from typing import Any

from branchsmith.worker.runtime.user_code import is_user_file

_referents: dict[int, object] | None = None


def notice(referent: object) -> None:
    """With the switch on, what a reachable weak reference points to lives on, on both sides."""
    if _referents is not None:
        _referents[id(referent)] = referent


def switch_on(subject: Any) -> None:
    """Removes the `__del__` of the user's classes. Both runs call this before each call."""
    global _referents
    _referents = _referents or {}
    # Dynamo may never make an object, or make a spare one while it traces, so finalizers go.
    for scope in (vars(sys.modules["__main__"]), getattr(subject, "__globals__", {})):
        for cls in scope.values():
            finalizer = vars(cls).get("__del__") if type(cls) is type else None
            if isinstance(finalizer, types.FunctionType) and is_user_file(
                finalizer.__code__.co_filename
            ):
                del cls.__del__


@contextlib.contextmanager
def extended() -> Iterator[None]:
    """On the eager side, weakly referenced locals stay alive to the end, as they do in a graph."""
    kept: dict[int, object] = {}

    def keep(frame: types.FrameType, event: str, argument: Any) -> Any:
        if not is_user_file(frame.f_code.co_filename):
            return None
        frame.f_trace_opcodes = True
        for value in frame.f_locals.values():
            if weakref.getweakrefcount(value):
                kept[id(value)] = value
        return keep

    previous = sys.gettrace()
    sys.settrace(keep)
    try:
        yield
    finally:
        sys.settrace(previous)
        kept.clear()
