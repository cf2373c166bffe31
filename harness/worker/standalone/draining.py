"""Runs lazy iterators to their ends, so that their items can be seen. A reproducer holds a copy."""

import ast
import contextlib
import inspect
import itertools
from collections.abc import Iterator
from typing import Any

_MOST_DRAINED_ITEMS = 100_000


def drain(iterators: list[dict[str, Any]], event: int, names: dict[str, Any]) -> None:
    """Replaces those of this event with iterators over lists. `names` are what they start from."""
    found = []
    for access in (iterator["access"] for iterator in iterators if iterator["event"] == event):
        # Another backend, or a reduced script, may have something else there.
        with contextlib.suppress(Exception):
            found.append((access, _value_at(access, names)))
    drained: dict[int, Iterator[Any]] = {}
    for access, lazy in found:
        if not isinstance(lazy, Iterator):
            continue
        if id(lazy) not in drained:
            items = list(itertools.islice(lazy, _MOST_DRAINED_ITEMS))
            is_whole = len(items) < _MOST_DRAINED_ITEMS
            drained[id(lazy)] = iter(items) if is_whole else itertools.chain(items, lazy)
        with contextlib.suppress(Exception):
            _put_at(access, drained[id(lazy)], names)


def _value_at(access: str, names: dict[str, Any]) -> Any:
    return eval(access, {"unwrap": inspect.unwrap}, names)


def _put_at(access: str, value: Any, names: dict[str, Any]) -> None:
    place = ast.parse(access, mode="eval").body
    if isinstance(place, ast.Attribute):
        # A frozen dataclass refuses setattr.
        object.__setattr__(_value_at(ast.unparse(place.value), names), place.attr, value)
    elif isinstance(place, ast.Subscript):
        outer, key = ast.unparse(place.value), ast.literal_eval(place.slice)
        owner = _value_at(outer, names)
        if isinstance(owner, tuple):
            items = (*owner[:key], value, *owner[key + 1 :])
            _put_at(outer, tuple.__new__(type(owner), items), names)
        else:
            owner[key] = value
    else:
        names[access] = value
