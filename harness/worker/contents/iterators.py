"""Iterators and generators, read without advancing them."""

import itertools
from typing import Any

from branchsmith.worker._native import Kind
from branchsmith.worker.contents.base import IT, Contents, Member


def read_generator(generator: Any) -> Contents:
    frame = generator.gi_frame
    if frame is None:
        return Contents(Kind.ITERATOR, "generator", items=[], source=f"members({IT})")
    members: list[Member] = [
        (f".{name}", f"{IT}.gi_frame.f_locals[{name!r}]", value)
        for name, value in frame.f_locals.items()
    ]
    return Contents(Kind.ITERATOR, "generator", f"at line {frame.f_lineno}", members=members)


def read_sequence_iterator(iterator: Any) -> Contents:
    rebuild, arguments, *position = iterator.__reduce__()
    duplicate = rebuild(*arguments)
    if position and position[0] is not None:
        duplicate.__setstate__(*position)
    items = list(itertools.islice(duplicate, 100_000))
    return Contents(Kind.ITERATOR, type(iterator).__name__, items=items, source=f"members({IT})")


def read_lazy_iterator(iterator: Any) -> Contents:
    name = type(iterator).__name__
    return Contents(Kind.ITERATOR, name, name, iterator.__reduce__()[1], f"{IT}.__reduce__()[1]")


SEQUENCE_ITERATORS: tuple[type, ...] = tuple(
    type(iterator)
    for sample in ([0], (0,), "a", "\u0100", range(1), {0: 0}, {0: 0}.values(), {0: 0}.items())
    for iterator in (iter(sample), reversed(sample))
)
