"""Runs a script as `python script.py` or `python -m module` would."""

import codecs
import functools
import marshal
import os
import runpy
import sys
import types
from pathlib import Path

from branchsmith.worker import notebook
from branchsmith.worker.standalone import wait_for_threads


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
        wait_for_threads()
        sys.path[:], sys.modules["__main__"] = search_path, main
    return None


def _run_file(path: str, home: str) -> None:
    # runpy.run_path would give the script a `__package__` and take its globals away at the end.
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    main.__file__ = home
    source = notebook.as_script(path).text if notebook.is_one(path) else Path(path).read_bytes()
    exec(marshal.loads(_compiled(source, path)), vars(main))


@functools.lru_cache(maxsize=1)
def _compiled(source: bytes | str, path: str) -> bytes:
    """Each run needs code objects of its own, since Dynamo keeps its state on them."""
    if source[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise SyntaxError("Python does not read UTF-16; save the script as UTF-8")
    return marshal.dumps(compile(source, path, "exec", dont_inherit=True))
