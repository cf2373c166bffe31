"""Inductor."""

# /// target
# [inductor]
# # The first decomposes as Inductor does. The second, like Inductor, keeps writes in the graph.
# lowerings = ["aot_eager_decomp_partition", "aot_eager"]
# has_own_generator = true
# own_error = "InductorError"
# builds_kernels = true
# options = ["_functorch.", "_inductor."]
# devices = ["cpu", "cuda"]
# ///

import importlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import torch

from branchsmith.backends.torch_hooks import compat


def warm_up(setting: str, keep: Callable[..., Path]) -> dict[str, str]:
    importlib.import_module("torch._functorch.aot_autograd")
    importlib.import_module("torch._inductor.compile_fx")
    # Probing the processor takes several compilations, and depends on no program.
    compiler = shutil.which(os.environ.get("CXX") or "g++")
    key = (compat.build_of_torch(), compiler, os.environ.get("LD_PRELOAD"))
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
    return {"vector_isa": str(isa), "threads": str(torch.get_num_threads())}
