"""How a reproducer gets its backend without branchsmith. It holds a copy of this file."""

import contextlib
import functools
import importlib.util
import pathlib
import sys
import tempfile
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def unpack(carried: dict[str, str]) -> Iterator[None]:
    """Makes importable the source of a backend that neither torch nor the user provides."""
    with tempfile.TemporaryDirectory() as folder:
        package = pathlib.Path(folder, "bundled_backends")
        for name, source in carried.items():
            package.mkdir(exist_ok=True)
            (package / name).write_text(source, encoding="utf-8")
        sys.path.append(folder)
        yield


def backend_named(text: str, own: Any = None) -> Any:
    if importlib.util.find_spec("bundled_backends"):
        return importlib.import_module("bundled_backends.pipeline").build(text, own)
    module, _, name = text.partition(":")
    if not name:
        return module
    return functools.reduce(getattr, name.split("."), importlib.import_module(module))
