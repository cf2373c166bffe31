"""From a backend's name to the backend."""

import contextlib
import functools
import importlib
import inspect
import os
import re
import shlex
import sys
import zlib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import torch

from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.torch_hooks import cuda_driver
from branchsmith.backends.targets import inductor
from branchsmith.backends.steps import own_split
from branchsmith.backends import pipeline
from branchsmith.backends.targets import thunder as thunder_backend

_START_FOLDER = os.getcwd()

# Imported on first use, which for some is late in a compilation.
_DYNAMO_IMPORTS = (
    "torch.distributed.tensor.experimental",
    "sympy.tensor.tensor",
    "_pytest.recwarn",
)
_AOT_IMPORTS = ("torch._inductor.debug", "torch._inductor.lowering", "networkx")
# What to install for a module that is missing.
_EXTRAS = {"thunder": "lightning-thunder", "triton": "'triton>=3.6'"}


class UnknownBackend(Exception):
    pass


def name_of(backend: Any) -> str:
    """The name of what a script passed to torch.compile."""
    if isinstance(backend, str):
        return backend
    name = getattr(backend, "compiler_name", None) or getattr(backend, "__name__", None)
    # torch names a callable object by its repr, which holds an address.
    return name if isinstance(name, str) and name.isidentifier() else "the script's backend"


def keeps_the_scripts_own(text: str) -> bool:
    """Whether it names steps before a backend, and no backend."""
    return text.endswith("| ")


@functools.cache
def resolve(text: str) -> Any:
    """What pipeline.py builds, with `module:callable` from the working folder or PYTHONPATH."""
    name = pipeline.stages_of(text)[-1][0]
    if name and name not in pipeline.OWN_BACKENDS and ":" not in name:
        try:
            compat.lookup_backend(name)
        except compat.errors.InvalidBackend:
            names = ["eager", "aot_eager", *compat.dynamo.list_backends(), *pipeline.OWN_BACKENDS]
            raise UnknownBackend(
                f"no backend '{name}'; try {', '.join(names)} or module:callable"
            ) from None
    if references := _references(text):
        sys.path.insert(0, _START_FOLDER)
    own_split.watch()
    for kind, reference in references:
        with _refusing(f"no {kind} '{reference}'"):
            found = pipeline.imported(reference)
        if not callable(found):
            raise UnknownBackend(f"the {kind} '{reference}' is not callable")
    with _refusing(f"cannot use the backend '{name}'"):
        return pipeline.build(text)


def try_out(text: str) -> None:
    """Only a backend that rests on stand-ins of ours can fail for a reason that is not its own."""
    name, arch = pipeline.stages_of(text)[-1]
    if name == "inductor-triton":
        with _refusing(f"cannot use the backend '{name}' with torch {torch.__version__}"):
            module = importlib.import_module("branchsmith.backends.triton_backend")
            module.try_out(module.make(name, arch))


@contextlib.contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        missing = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
        if missing in _EXTRAS:
            fix = f"{shlex.quote(sys.executable)} -m pip install {_EXTRAS[missing]}"
            raise UnknownBackend(f"{what}: {error}; run: {fix}") from None
        # Triton puts ptxas's complaint in the midst of its message.
        why = re.findall(r"ptxas\S* fatal\s*: (.*)", str(error)) or [str(error)]
        raise UnknownBackend(f"{what}: {type(error).__name__}: {why[0]}") from None


def _references(text: str) -> list[tuple[str, str]]:
    *steps, (backend, _) = pipeline.stages_of(text)
    passes = [("pass", argument) for name, argument in steps if name == "pass"]
    return passes + ([("backend", backend)] if ":" in backend else [])


def sources_of(text: str) -> list[str]:
    """The packages or files of the backend and the pass, but for torch's and ours."""
    modules = [reference.partition(":")[0] for _, reference in _references(text)][::-1]
    name = pipeline.stages_of(text)[-1][0]
    if name == "thunder":
        modules.append(name)
    elif name and name not in pipeline.OWN_BACKENDS and ":" not in name:
        defining = inspect.getmodule(compat.lookup_backend(name))
        modules.append(getattr(defining, "__name__", "torch"))
    packages = [sys.modules[module.partition(".")[0]] for module in modules]
    return [
        os.path.join(next(iter(x.__path__)), "") if hasattr(x, "__path__") else x.__file__ or ""
        for x in packages
        if x.__name__ != "torch"
    ]


def digest_of(text: str) -> str:
    """Changes when the code of those does. Empty if there are none."""
    sources = list(filter(None, sources_of(text)))
    digest = 0
    for source in sources:
        for file in sorted(Path(source).rglob("*")) or [Path(source)]:
            if file.suffix in (".py", ".so") and file.is_file():
                digest = zlib.crc32(file.read_bytes(), digest)
    return f"{digest:08x}" if sources else ""


def _uses_inductor(name: str) -> bool:
    return name == "inductor" or name in pipeline.OWN_BACKENDS


def warm_up(text: str, keep: inductor.Keep) -> dict[str, str]:
    """Does once, before forking, what each run would repeat. Returns facts worth recording."""
    name, argument = pipeline.stages_of(text)[-1]
    if name.startswith("aot_") or _uses_inductor(name):
        importlib.import_module("torch._functorch.aot_autograd")
    facts = inductor.warm_up(keep) if _uses_inductor(name) else {}
    if name == "inductor-triton":
        facts = {"triton": metadata.version("triton"), "arch": argument or "sm_90"}
        importlib.import_module("branchsmith.backends.triton_backend")
    if name == "thunder":
        facts["thunder"] = metadata.version(_EXTRAS["thunder"])
        # Its executors ask the GPU what it can do, which starts CUDA.
        if not cuda_driver.is_installed():
            thunder_backend.import_thunder()
    return facts


def import_ahead(text: str) -> None:
    """For a campaign, in which every new child would sooner or later import these again."""
    name = pipeline.stages_of(text)[-1][0]
    uses_aot = name.startswith("aot_") or _uses_inductor(name)
    for module in _DYNAMO_IMPORTS + (_AOT_IMPORTS if uses_aot else ()):
        # If torch needs one that is missing or broken, the program that shows it will say so.
        with contextlib.suppress(Exception):
            importlib.import_module(module)
