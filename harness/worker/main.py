"""The worker's entry point. The driver is at the other end of descriptor 3."""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import os
import sys
from pathlib import Path
from typing import Any, NoReturn
from unittest import mock

DRIVER = 3
OLDEST_PYTHON = (3, 10)
OLDEST_TORCH = (2, 7)


def send(message: dict[str, Any]) -> None:
    line = json.dumps(message, ensure_ascii=False, default=vars) + "\n"
    with open(DRIVER, "wb", closefd=False) as driver:
        driver.write(line.encode(errors="replace"))


def fail(how: str) -> NoReturn:
    send({"status": "failed", "how": how})
    sys.exit(1)


def import_own_package() -> None:
    """By its path, so that nothing else from that folder enters the user's interpreter."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    spec = importlib.util.spec_from_file_location("branchsmith", f"{package}/__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules["branchsmith"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["branchsmith"])


def import_torch() -> str:
    """Returns its version."""
    # filelock's audit hook, which only refuses a fork in the midst of locking, would be called for
    # every id() and eval() in Dynamo, and cannot be taken away later.
    with mock.patch("sys.addaudithook"), contextlib.suppress(ImportError):
        importlib.import_module("filelock")
    return str(importlib.import_module("torch").__version__)


def serve(scratch: Path) -> None:
    # Importing torch makes no garbage. The server switches collection on again.
    gc.disable()
    try:
        version = import_torch()
    except Exception as error:
        fail(f"{sys.executable} cannot import torch: {error}")
    if tuple(map(int, version.split(".")[:2])) < OLDEST_TORCH:
        fail(f"{sys.executable} has torch {version}, and branchsmith needs 2.7 or later")
    from branchsmith.backends.torch_hooks import cuda_driver
    from branchsmith.worker.server import cache, extension

    allow_cuda = cuda_driver.answer_without_starting()
    kept = cache.Cache(scratch, lambda text: send({"status": "notice", "how": text}))
    try:
        extension.load(kept)
    except (extension.BuildError, ImportError, OSError) as error:
        fail(str(error))
    try:
        from branchsmith.worker.server.server import Server
    except (ImportError, AttributeError) as error:
        fail(f"with torch {version}, branchsmith has lost: hooking into the compiler ({error})")
    Server(open(DRIVER, encoding="utf-8"), kept, allow_cuda).serve(send)  # noqa: SIM115


def join(library: str, job: str) -> None:
    """Makes a process that a script has started a part of that script's run."""
    import_own_package()
    from branchsmith.worker.server import extension

    extension.load_library(Path(library))
    from branchsmith.worker.runtime import child_jobs

    child_jobs.join(job)


def main() -> None:
    os.set_inheritable(DRIVER, False)
    if sys.version_info < OLDEST_PYTHON:
        version = sys.version.split()[0]
        fail(f"{sys.executable} is Python {version}, and branchsmith needs 3.10 or later")
    # Python put this folder first, where its modules would hide the script's own.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != here]
    import_own_package()
    from branchsmith.worker.server import supervisor as supervisor

    scratch = Path(sys.argv[1])
    supervisor.fork_server(DRIVER, scratch)
    serve(scratch)


if __name__ == "__main__":
    main()
