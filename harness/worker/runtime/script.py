"""Runs a script as `python script.py` or `python -m module` would."""

import ast
import functools
import importlib.util
import marshal
import os
import runpy
import sys
import types
from pathlib import Path

from branchsmith.worker.runtime import notebook, user_code
from branchsmith.worker.standalone.children import launch_ranks
from branchsmith.worker.standalone.common import run_as_main, wait_for_threads
from branchsmith.worker.standalone.exit_handlers import exit_handlers


def run(
    path: str, module: str, arguments: list[str], home: str = "", ranks: int = 0
) -> BaseException | None:
    """Returns what ended it, or None if it would exit with status 0. Its `__file__` is `home`."""
    home = home or path
    search_path, main = sys.path[:], sys.modules["__main__"]
    sys.argv = [home, *arguments]
    sys.path.insert(0, os.getcwd() if module else os.path.dirname(os.path.realpath(home)))
    try:
        with exit_handlers(user_code.is_user_file) as run_exit_handlers:
            error = _run_main(path, module, home, ranks)
            wait_for_threads()
            # After an error, their calls would hide that the script has ended early.
            if error is None:
                run_exit_handlers()
        return error
    except BaseException as from_handler:
        return from_handler
    finally:
        sys.path[:], sys.modules["__main__"] = search_path, main


def _run_main(path: str, module: str, home: str, ranks: int) -> BaseException | None:
    try:
        if ranks:
            launch_ranks(ranks, [*(["-m", module] if module else [path]), *sys.argv[1:]])
        elif module:
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        else:
            _run_file(path, home)
    except SystemExit as request:
        return request if request.code not in (0, None) else None
    except BaseException as error:
        return error
    return None


def _run_file(path: str, home: str) -> None:
    # runpy.run_path would give the script a `__package__` and take its globals away at the end.
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    main.__file__ = home
    source = notebook.as_script(path).text if notebook.is_notebook(path) else _text_of(path)
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if notebook.is_notebook(home) else 0
    run_as_main(marshal.loads(_compiled(source, path, flags)), main)


def _text_of(path: str) -> str:
    try:
        return importlib.util.decode_source(Path(path).read_bytes())
    except SyntaxError as error:
        raise SyntaxError(f"{error}; save the script as UTF-8, with no coding line") from None
    except UnicodeDecodeError as error:
        place = (path, error.object.count(b"\n", 0, error.start) + 1, None, None)
        raise SyntaxError(f"{error}; save the script as UTF-8", place) from None


@functools.lru_cache(maxsize=1)
def _compiled(source: str, path: str, flags: int) -> bytes:
    """Each run needs code objects of its own, since Dynamo keeps its state on them."""
    return marshal.dumps(compile(source, path, "exec", flags, dont_inherit=True))
