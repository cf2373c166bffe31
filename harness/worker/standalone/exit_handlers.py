"""Runs the script's own `atexit` handlers while it is still watched. A reproducer holds a copy."""

import atexit
import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any


@contextlib.contextmanager
def exit_handlers(is_user_file: Callable[[str], bool]) -> Iterator[Callable[[], None]]:
    """Yields the function that runs them. If it is not called, they are left to Python."""
    handlers: list[tuple[Any, tuple[Any, ...], dict[str, Any]]] = []
    register, unregister = atexit.register, atexit.unregister

    def run() -> None:
        while handlers:
            handler, args, kwargs = handlers.pop()
            try:
                handler(*args, **kwargs)
            except (Exception, SystemExit):
                traceback.print_exc()

    def add(handler: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not callable(handler) or not is_user_file(sys._getframe(1).f_code.co_filename):
            return register(handler, *args, **kwargs)
        if not handlers:
            register(run)
        handlers.append((handler, args, kwargs))
        return handler

    def remove(handler: Any) -> None:
        handlers[:] = [entry for entry in handlers if entry[0] != handler]
        unregister(handler)

    vars(atexit).update(register=add, unregister=remove)
    try:
        yield run
    finally:
        vars(atexit).update(register=register, unregister=unregister)
