"""Inductor."""

import importlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from branchsmith.backends.torch_hooks import compat

# From a kind, a key and what fills a folder, to the folder as that once left it.
Keep = Callable[[str, str, Callable[[Path], Any]], Path]


def warm_up(keep: Keep) -> dict[str, str]:
    importlib.import_module("torch._inductor.compile_fx")
    # Probing the processor takes several compilations, and depends on no program.
    compiler = shutil.which(os.environ.get("CXX") or "g++")
    # Not torch.__config__.show(), which starts CUDA.
    build_of_torch = (torch.__file__, torch.__version__, torch.version.git_version)
    processor = torch.backends.cpu.get_cpu_capability()
    key = (build_of_torch, processor, compiler, os.environ.get("LD_PRELOAD"))
    kept = keep("probes", repr(key), _probe)
    # Inductor writes to its cache even when it has everything.
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(kept, copy, dirs_exist_ok=True)
        for path in (Path(copy), *Path(copy).rglob("*")):
            path.chmod(0o700)
        return _probe(Path(copy))


def _probe(cache: Path) -> dict[str, str]:
    with mock.patch.dict(os.environ, TORCHINDUCTOR_CACHE_DIR=str(cache)):
        try:
            isa = importlib.import_module("torch._inductor.cpu_vec_isa").pick_vec_isa()
        except RuntimeError:  # No C++ compiler, which the first graph for the CPU reports.
            return {}
    return {"vector_isa": str(isa)}


def align_random_stream() -> None:
    """Inductor then calls eager's random operators instead of its own."""
    compat.config_of("_inductor").fallback_random = True
