"""From a backend's name to the backend."""

import contextlib
import functools
import importlib
import inspect
import os
import sys
import zlib
from pathlib import Path
from typing import Any

from branchsmith.backends import compat, inductor

_START_FOLDER = os.getcwd()

# Imported on first use, which for some is late in a compilation.
_DYNAMO_IMPORTS = (
    "torch.distributed.tensor.experimental",
    "sympy.tensor.tensor",
    "_pytest.recwarn",
)
_AOT_IMPORTS = ("torch._inductor.debug", "torch._inductor.lowering", "networkx")


class UnknownBackend(Exception):
    pass


def name_of(backend: Any) -> str:
    """The name of what a script passed to torch.compile."""
    if isinstance(backend, str):
        return backend
    name = getattr(backend, "compiler_name", None) or getattr(backend, "__name__", None)
    # torch names a callable object by its repr, which holds an address.
    return name if isinstance(name, str) and name.isidentifier() else "the script's backend"


@functools.cache
def resolve(name: str) -> Any:
    """A registered name, or `module:callable` from the working folder or PYTHONPATH."""
    if ":" not in name:
        try:
            compat.lookup_backend(name)
        except compat.errors.InvalidBackend:
            known = ", ".join(["eager", "aot_eager", *compat.dynamo.list_backends()])
            raise UnknownBackend(f"no backend '{name}'; try {known} or module:callable") from None
        return name
    module, _, path = name.partition(":")
    sys.path.insert(0, _START_FOLDER)
    try:
        backend = functools.reduce(getattr, path.split("."), importlib.import_module(module))
    except Exception as error:
        raise UnknownBackend(f"no backend '{name}': {type(error).__name__}: {error}") from None
    if not callable(backend):
        raise UnknownBackend(f"the backend '{name}' is not callable")
    return backend


def source_of(backend: str) -> str:
    """The folder of the backend's package, or its file; empty for one of torch's."""
    module = backend.partition(":")[0]
    if ":" not in backend:
        defining = inspect.getmodule(compat.lookup_backend(resolve(backend)))
        module = getattr(defining, "__name__", "torch")
    package = sys.modules[module.partition(".")[0]]
    if package.__name__ == "torch":
        return ""
    folders = list(getattr(package, "__path__", []))
    return os.path.join(folders[0], "") if folders else package.__file__ or ""


def digest_of(backend: str) -> str:
    """Changes when the backend's code does. Empty for one of torch's."""
    if not (source := source_of(backend)):
        return ""
    digest = 0
    for file in sorted(Path(source).rglob("*")) or [Path(source)]:
        if file.suffix in (".py", ".so") and file.is_file():
            digest = zlib.crc32(file.read_bytes(), digest)
    return f"{digest:08x}"


def warm_up(name: str, cache: str) -> dict[str, str]:
    """Does once, before forking, what each run would repeat. Returns facts worth recording."""
    if name.startswith("aot_") or name == "inductor":
        importlib.import_module("torch._functorch.aot_autograd")
    return inductor.warm_up(cache) if name == "inductor" else {}


def import_ahead(name: str) -> None:
    """For a campaign, in which every new child would sooner or later import these again."""
    uses_aot = name.startswith("aot_") or name == "inductor"
    for module in _DYNAMO_IMPORTS + (_AOT_IMPORTS if uses_aot else ()):
        # If torch needs one that is missing or broken, the program that shows it will say so.
        with contextlib.suppress(Exception):
            importlib.import_module(module)
