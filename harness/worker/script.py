"""Runs a script as `python script.py` or `python -m module` would."""

import functools
import marshal
import os
import runpy
import sys
import threading
import time
import types

_SECONDS_FOR_THREADS = 10


def run(path: str, module: str, arguments: list[str], home: str = "") -> BaseException | None:
    """Returns what ended it, or None if it would exit with status 0. It believes it is `home`."""
    home = home or path
    search_path, main = sys.path[:], sys.modules["__main__"]
    sys.argv = [home, *arguments]
    sys.path.insert(0, os.getcwd() if module else os.path.dirname(os.path.realpath(home)))
    try:
        if module:
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        else:
            _run_file(path, home)
    except SystemExit as request:
        return request if request.code not in (0, None) else None
    except BaseException as error:
        return error
    finally:
        _wait_for_threads()
        sys.path[:], sys.modules["__main__"] = search_path, main
    return None


def _wait_for_threads() -> None:
    """Python would end an executor's idle threads, such as Inductor's, and wait for the others."""

    def is_idle(thread: threading.Thread) -> bool:
        frame = sys._current_frames().get(thread.ident or 0)
        place = (frame.f_globals.get("__name__"), frame.f_code.co_name) if frame else None
        return place == ("concurrent.futures.thread", "_worker")

    deadline = time.monotonic() + _SECONDS_FOR_THREADS
    for thread in threading.enumerate():
        is_awaited = not thread.daemon and thread is not threading.current_thread()
        while is_awaited and thread.is_alive() and time.monotonic() < deadline:
            thread.join(timeout=0.01)
            is_awaited = not is_idle(thread)


def _run_file(path: str, home: str) -> None:
    # runpy.run_path would give the script a `__package__` and take its globals away at the end.
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    main.__file__ = home
    with open(path, "rb") as source:
        code = marshal.loads(_compiled(source.read(), path))
    exec(code, vars(main))


@functools.lru_cache(maxsize=1)
def _compiled(source: bytes, path: str) -> bytes:
    """Each run needs code objects of its own, since Dynamo keeps its state on them."""
    return marshal.dumps(compile(source, path, "exec", dont_inherit=True))
