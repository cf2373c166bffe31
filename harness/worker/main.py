"""The worker's entry point. The driver is at the other end of descriptor 3."""

import contextlib
import gc
import importlib.util
import json
import os
import sys
from typing import Any
from unittest import mock

DRIVER = 3


def send(message: dict[str, Any]) -> None:
    line = json.dumps(message, ensure_ascii=False) + "\n"
    with open(DRIVER, "wb", closefd=False) as driver:
        driver.write(line.encode(errors="replace"))


def import_own_package() -> None:
    """By its path, so that nothing else from that folder enters the user's interpreter."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    spec = importlib.util.spec_from_file_location("branchsmith", f"{package}/__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules["branchsmith"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["branchsmith"])


def import_torch() -> None:
    # filelock's audit hook, which only refuses a fork in the midst of locking, would be called for
    # every id() and eval() in Dynamo, and cannot be taken away later.
    with mock.patch("sys.addaudithook"), contextlib.suppress(ImportError):
        importlib.import_module("filelock")
    importlib.import_module("torch")


def main() -> None:
    os.set_inheritable(DRIVER, False)
    # torch then counts the GPUs without starting CUDA, after which the server could not fork.
    os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")
    # Importing torch makes no garbage. The server switches collection on again.
    gc.disable()
    # Python put this folder first, where its modules would hide the script's own.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != here]
    try:
        import_torch()
    except Exception as error:
        send({"status": "failed", "how": f"{sys.executable} cannot import torch: {error}"})
        return
    import_own_package()
    from branchsmith.worker import extension

    try:
        extension.load(lambda text: send({"status": "notice", "how": text}))
    except (extension.BuildError, ImportError, OSError) as error:
        send({"status": "failed", "how": str(error)})
        return
    from branchsmith.worker.server import Server

    Server(open(DRIVER, encoding="utf-8")).serve(send)  # noqa: SIM115


if __name__ == "__main__":
    main()
