"""Gives the generator the operators and rewrites of the torch under test."""

import importlib.util
import inspect
import json
import multiprocessing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from branchsmith.backends.torch_hooks import compat, opinfo, rewrites

if TYPE_CHECKING:
    from branchsmith.worker.server.server import Server

RUNS_IN_SERVER = True


# These three are described in generators/operators/catalogue.h.
@dataclass
class CatalogueOperand:
    dtype: str
    shape: list[int]
    low: int
    high: int
    literal: str


@dataclass
class CatalogueSample:
    code: str
    operands: list[CatalogueOperand]
    lowerings: list[str]


@dataclass
class CatalogueEntry:
    name: str
    dtypes: list[str]
    samples: list[CatalogueSample]


@dataclass
class ReadCatalogueRequest:
    pass


@dataclass
class ReadCatalogueReply:
    operators: list[CatalogueEntry]
    rewrites: list[CatalogueEntry]
    missing: list[str]  # what could not be read, and why


def run(request: ReadCatalogueRequest, server: "Server") -> ReadCatalogueReply:
    parts = [_read(opinfo, server), _read(rewrites, server)]
    missing = [
        f"programs are written without {what}: {part['error']}"
        for what, part in zip(("OpInfo's operators", "Inductor's own patterns"), parts, strict=True)
        if "error" in part
    ]
    return ReadCatalogueReply(parts[0].get("entries", []), parts[1].get("entries", []), missing)


def _read(reader: Any, server: "Server") -> dict[str, Any]:
    def fill(folder: Path) -> None:
        child = multiprocessing.get_context("fork").Process(target=_list, args=(reader, folder))
        child.start()
        child.join()
        # It may have been killed for memory, so this is not kept.
        if child.exitcode != 0:
            raise multiprocessing.ProcessError

    has_dependency = bool(importlib.util.find_spec("expecttest"))
    key = repr((compat.build_of_torch(), inspect.getsource(reader), has_dependency))
    try:
        folder = server.cache.folder("catalogue", key, fill)
    except multiprocessing.ProcessError:
        return {"error": "reading them crashes"}
    return dict(json.loads((folder / "entries.json").read_bytes()))


def _list(reader: Any, folder: Path) -> None:
    try:
        _write(folder, {"entries": list(reader.entries())})
    except Exception as error:
        _write(folder, {"error": f"{type(error).__name__}: {error}"})


def _write(folder: Path, content: dict[str, Any]) -> None:
    (folder / "entries.json").write_text(json.dumps(content))
