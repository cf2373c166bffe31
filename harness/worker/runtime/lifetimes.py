"""The switch for the documented rule that compiled code promises nothing about when objects die."""

import contextlib
import sys
import types
import weakref
from collections.abc import Iterator
from typing import Any

from branchsmith.worker.runtime.user_code import is_user_file

_WEAK_TYPES = (
    weakref.ref,
    *weakref.ProxyTypes,
    weakref.finalize,
    weakref.WeakSet,
    weakref.WeakKeyDictionary,
    weakref.WeakValueDictionary,
)
_WEAK_TYPE_IDS = frozenset(map(id, _WEAK_TYPES))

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
    for cls in filter(_has_finalizer, _in_scope(subject)):
        del cls.__del__


def watches_a_lifetime(value: object) -> bool:
    """Whether it is weakref, something of that module's, or a user's class with a `__del__`."""
    cls: Any = value if issubclass(type(value), type) else type(value)
    # Not by issubclass, which for an abstract class runs code of the script's.
    is_weak = not _WEAK_TYPE_IDS.isdisjoint(map(id, type.__getattribute__(cls, "__mro__")))
    return is_weak or value is weakref or value is weakref.proxy or _has_finalizer(value)


def can_be_seen(subject: object) -> bool:
    """Whether the code around a compiled function has the means to see an object die."""
    return any(map(watches_a_lifetime, _in_scope(subject)))


def _in_scope(subject: object) -> list[Any]:
    is_function = issubclass(type(subject), types.FunctionType | types.MethodType)
    own = getattr(subject, "__globals__", {}) if is_function else {}
    return [*vars(sys.modules["__main__"]).values(), *own.values()]


def _has_finalizer(cls: object) -> bool:
    finalizer = vars(cls).get("__del__") if type(cls) is type else None
    return isinstance(finalizer, types.FunctionType) and is_user_file(
        finalizer.__code__.co_filename
    )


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
