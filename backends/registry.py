"""Loads the pipeline under test into a worker, and says why if it cannot be loaded."""

import contextlib
import importlib
import inspect
import json
import os
import re
import shlex
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

import torch

from branchsmith.backends import pipeline
from branchsmith.backends.steps import own_split
from branchsmith.backends.torch_hooks import compat

# keep(kind, key, fill) returns a cached folder, and calls fill(folder) if there is none yet.
Keep = Callable[[str, str, Callable[[Path], Any]], Path]

_START_FOLDER = os.getcwd()
# Imported on first use, which for some is late in a compilation.
_DYNAMO_IMPORTS = (
    "torch.distributed.tensor.experimental",
    "sympy.tensor.tensor",
    "_pytest.recwarn",
)
_AOT_IMPORTS = ("torch._inductor.debug", "torch._inductor.lowering", "networkx")
_built: dict[str, Any] = {}


class Pipeline(TypedDict):
    """As harness/protocol/pipeline.h describes it."""

    text: str
    parts: list[pipeline.Part]
    target: dict[str, Any]
    contract: dict[str, Any]


class UnknownBackend(Exception):
    pass


def resolve(tested: Pipeline, own: Any = None) -> Any:
    """The backend, with `module:callable` from the working folder or PYTHONPATH."""
    if tested["text"] not in _built:
        _built[tested["text"]] = _load(tested)
    name = tested["target"]["name"]
    return _built[tested["text"]] if name else pipeline.build(tested["parts"], own)


def _load(tested: Pipeline) -> Any:
    name = tested["target"]["name"]
    if _references(tested) or tested["contract"]["imports"]:
        sys.path.insert(0, _START_FOLDER)
    for pattern in (refusal["pattern"] for refusal in tested["contract"]["declines"]):
        with _refusing(f"the contract of {name} has a wrong pattern {pattern!r}", tested):
            re.compile(pattern)
    with _refusing(f"cannot use the backend '{name}'", tested):
        pipeline.import_first(tested["parts"])
    if _is_registered(tested) and name not in compat.dynamo.list_backends(exclude_tags=()):
        names = ", ".join(compat.dynamo.list_backends())
        advice = f"try {names}, module:callable or one that `branchsmith doctor` lists"
        raise UnknownBackend(f"no backend '{name}'; {advice}")
    own_split.watch()
    for kind, reference in _references(tested):
        with _refusing(f"no {kind} '{reference}'", tested):
            found = pipeline.imported(reference)
        if not callable(found):
            raise UnknownBackend(f"the {kind} '{reference}' is not callable")
    with _refusing(f"cannot use the backend '{name}'", tested):
        return pipeline.build(tested["parts"])


def try_out(tested: Pipeline) -> None:
    """Lets a target that patches torch check that its patches still work with this version."""
    name = tested["target"]["name"]
    with _refusing(f"cannot use the backend '{name}' with torch {torch.__version__}", tested):
        _call_target(tested, "try_out")


def warm_up(tested: Pipeline, keep: Keep) -> dict[str, str]:
    """Does once, before forking, what each run would repeat. Returns facts worth recording."""
    return _call_target(tested, "warm_up", keep) or {}


def import_ahead(is_lowered: bool) -> None:
    """Imports in the server what each child of a fuzzing campaign would otherwise import anew."""
    for module in _DYNAMO_IMPORTS + (_AOT_IMPORTS if is_lowered else ()):
        # If torch needs one that is missing or broken, the program that shows it will say so.
        with contextlib.suppress(Exception):
            importlib.import_module(module)


def _packages_of(tested: Pipeline) -> list[Any]:
    """Those of a third-party backend and of the user's passes."""
    target = tested["target"]
    modules = [reference.partition(":")[0] for _, reference in _references(tested)][::-1]
    if target["package"]:
        modules.insert(0, target["package"])
    elif _is_registered(tested):
        defining = inspect.getmodule(compat.lookup_backend(target["name"]))
        modules.insert(0, getattr(defining, "__name__", "torch"))
    packages = [sys.modules[module.partition(".")[0]] for module in modules]
    return [package for package in packages if package.__name__ != "torch"]


def sources_of(tested: Pipeline) -> list[str]:
    return [
        os.path.join(next(iter(x.__path__)), "") if hasattr(x, "__path__") else x.__file__ or ""
        for x in _packages_of(tested)
    ]


def version_of(tested: Pipeline) -> str:
    """Such as "tvm 0.27.0". Empty for torch's own backends, and for one that states none."""
    stated = [each for each in _packages_of(tested) if hasattr(each, "__version__")]
    return ", ".join(f"{each.__name__} {each.__version__}" for each in stated)


def contract_of(tested: Pipeline) -> str:
    module, name, _ = tested["parts"][-1]
    backend = None if module or not name else pipeline.callable_of(pipeline.named(name))
    stated = getattr(backend, "branchsmith_contract", None)
    return "" if stated is None else json.dumps(stated, default=_as_json)


def _as_json(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return value.__name__ if isinstance(value, type) else str(value).removeprefix("torch.")


def digest_of(tested: Pipeline) -> str:
    """A checksum of the code in `sources_of`. Empty if there is none."""
    sources = list(filter(None, sources_of(tested)))
    digest = 0
    for source in sources:
        for file in sorted(Path(source).rglob("*")) or [Path(source)]:
            if file.suffix in (".py", ".so") and file.is_file():
                digest = zlib.crc32(file.read_bytes(), digest)
    return f"{digest:08x}" if sources else ""


def _call_target(tested: Pipeline, function: str, *arguments: Any) -> Any:
    """A target's file defines only the functions that it needs."""
    module = tested["target"]["module"]
    found = module and getattr(pipeline.module_of(module), function, None)
    return found(tested["parts"][-1][2], *arguments) if found else None


def _is_registered(tested: Pipeline) -> bool:
    """Whether it asks for a backend by the name under which torch knows it."""
    module, name, _ = tested["parts"][-1]
    return bool(name) and not module and ":" not in name


def _references(tested: Pipeline) -> list[tuple[str, str]]:
    *steps, (_, backend, _) = tested["parts"]
    passes = [("pass", argument) for _, name, argument in steps if name == "pass"]
    return passes + ([("backend", backend)] if ":" in backend else [])


@contextlib.contextmanager
def _refusing(what: str, tested: Pipeline) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, ImportError) and (wanted := tested["target"]["requirement"]):
            fix = shlex.join([sys.executable, "-m", "pip", "install", *wanted.split()])
            raise UnknownBackend(f"{what}: {error}; run: {fix}") from None
        # Triton puts ptxas's complaint in the midst of its message.
        why = re.findall(r"ptxas\S* fatal\s*: (.*)", str(error)) or [str(error)]
        raise UnknownBackend(f"{what}: {type(error).__name__}: {why[0]}") from None
