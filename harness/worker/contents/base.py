"""`Contents`, which describes what is inside an object, and helpers that build it."""

import functools
import keyword
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

from branchsmith.backends.torch_hooks import compat
from branchsmith.worker._native import Kind
from branchsmith.worker.runtime.user_code import is_user_file

IT = "\1"  # stands for the object in the Python that reaches a member
Member = tuple[str, str, object]  # label; Python that reaches it, if the label does not; value


class Contents(NamedTuple):
    """native/snapshots/walker.cc reads these fields by position."""

    kind: Kind
    type: str
    text: str = ""
    items: tuple[Any, ...] | list[Any] | dict[Any, Any] | None = None
    source: str = ""  # Python for `items`, if the object cannot be indexed as they can
    members: Iterable[Member] = ()
    stand_ins: bool = False  # the members are copies, whose layout means nothing


def attributes(value: Any) -> list[Member]:
    try:
        found = dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        found = {}
    for slot in _slots(cast(Any, type(value))):
        try:
            found[slot.__name__] = slot.__get__(value)
        except AttributeError:
            continue
    return named(found.items())


def named(pairs: Iterable[tuple[Any, object]]) -> list[Member]:
    return [
        (f".{name}", "" if _is_name(name) else f"getattr({IT}, {name!r})", value)
        for name, value in pairs
        if isinstance(name, str) and not compat.is_added_by_dynamo(name)
    ]


def _is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


@functools.lru_cache(maxsize=256)
def _slots(cls: Any) -> list[Any]:
    return [
        slot
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for slot in vars(base).values()
        if isinstance(slot, types.MemberDescriptorType)
    ]


def is_user_class(cls: type) -> bool:
    return is_user_file(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")


def atom(value: Any, text: str = "") -> Contents:
    return Contents(Kind.ATOM, type(value).__name__, text or type(value).__name__)


def skipped(value: Any, why: str = "") -> Contents:
    name = type(value).__name__
    return Contents(Kind.SKIPPED, name, why or f"{type(value).__module__}.{name} cannot be read")


def instance(value: Any, items: Any = None, source: str = "", **more: object) -> Contents:
    members = attributes(value) + named(more.items())
    if is_user_class(type(value)):
        members.append((".__class__", "", type(value)))
    return Contents(Kind.ORDERED, type(value).__name__, "", items, source, members)


def parts(*names: str) -> Callable[[Any], Contents]:
    def read(value: Any) -> Contents:
        members = named((name, getattr(value, name)) for name in names)
        return Contents(Kind.TUPLE, type(value).__name__, members=members)

    return read


def state(expression: str) -> Callable[[Any], Contents]:
    """For an object whose state is what `expression` gives."""
    read = compile(expression.replace(IT, "value"), "<state>", "eval")

    def contents(value: Any) -> Contents:
        members = [(".<state>", expression, eval(read, {"value": value}))]
        return Contents(Kind.ORDERED, type(value).__name__, members=members, stand_ins=True)

    return contents
