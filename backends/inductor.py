"""Inductor."""

import importlib
import os
from unittest import mock

from branchsmith.backends import compat


def warm_up(cache: str) -> dict[str, str]:
    importlib.import_module("torch._inductor.compile_fx")
    # Probing the processor takes several compilations, and depends on no program.
    with mock.patch.dict(os.environ, TORCHINDUCTOR_CACHE_DIR=os.path.join(cache, "isa-probes")):
        try:
            isa = importlib.import_module("torch._inductor.cpu_vec_isa").pick_vec_isa()
        except RuntimeError:  # No C++ compiler, which the first graph for the CPU reports.
            return {}
    return {"vector_isa": str(isa)}


def align_random_stream() -> None:
    """Inductor then calls eager's random operators instead of its own."""
    compat.config_of("_inductor").fallback_random = True
