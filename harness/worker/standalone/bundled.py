"""How a reproducer gets its backend without branchsmith. It holds a copy of this file."""

import contextlib
import functools
import importlib
import pathlib
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

# The source of a backend that neither torch nor the user provides, by the path of each file.
BUNDLED: dict[str, str] = {}
# The parts of such a pipeline, as backends/pipeline.py takes them.
PIPELINES: dict[str, list[list[str]]] = {}
# The clauses of the backend's contract that a split goes by.
CONTRACT: dict[str, Any] = {}


@contextlib.contextmanager
def unpack_bundled() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in BUNDLED.items():
            file = pathlib.Path(folder, "bundled_backends", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(source, encoding="utf-8")
        sys.path.append(folder)
        yield


def backend_named(text: str, own: Any = None) -> Any:
    if text in PIPELINES:
        build = importlib.import_module("bundled_backends.pipeline").build
        return build(PIPELINES[text], own, CONTRACT)
    module, _, name = text.partition(":")
    if not name:
        return module
    return functools.reduce(getattr, name.split("."), importlib.import_module(module))
