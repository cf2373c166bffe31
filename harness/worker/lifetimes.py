"""The eager side's switch for the documented rule that objects may outlive their last use."""

import contextlib
import sys
import types
import weakref
from collections.abc import Iterator
from typing import Any

from branchsmith.worker.user_code import is_user_file


@contextlib.contextmanager
def extended() -> Iterator[None]:
    """Locals whose death can be seen stay alive to the end of the block, as they do in a graph."""
    kept: dict[int, object] = {}

    def keep(frame: types.FrameType, event: str, argument: Any) -> Any:
        if not is_user_file(frame.f_code.co_filename):
            return None
        for value in frame.f_locals.values():
            has_finalizer = hasattr(type(value), "__del__") and type(value) is not types.GeneratorType
            if has_finalizer or weakref.getweakrefcount(value):
                kept[id(value)] = value
        return keep

    previous = sys.gettrace()
    sys.settrace(keep)
    try:
        yield
    finally:
        sys.settrace(previous)
        kept.clear()
