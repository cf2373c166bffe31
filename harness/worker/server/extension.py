"""Builds the extension against the torch under test, once, and loads it."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from branchsmith.worker.server.cache import Cache

NAME = "branchsmith.worker._native"
SOURCES = Path(__file__).parents[2] / "sources"


class BuildError(Exception):
    pass


def load(cache: Cache) -> None:
    def build(folder: Path) -> None:
        cache.announce(f"building the extension for torch {torch.__version__}, once")
        _build(folder / "native.so")

    headers = _sources("h") + sorted((SOURCES / "harness/timer").glob("*.h"))
    sources = [source.read_bytes() for source in headers + _sources("cc")]
    # Not torch.__config__.show(), which starts CUDA.
    build_of_torch = (torch.__version__, torch.version.git_version, torch.version.cuda)
    key = (build_of_torch, sys.version, _flags(), _libraries(), sources)
    load_library(cache.folder("native", repr(key), build) / "native.so")


def load_library(library: Path) -> None:
    spec = importlib.util.spec_from_file_location(NAME, library)
    assert spec is not None and spec.loader is not None
    sys.modules[NAME] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[NAME])


def _sources(suffix: str) -> list[Path]:
    folders = ("oracles", "harness/explore", "harness/worker/native")
    return [file for folder in folders for file in sorted((SOURCES / folder).rglob(f"*.{suffix}"))]


def _homes() -> list[Path]:
    """conda-forge keeps torch's headers and libraries in the prefix, which a venv may be above."""
    is_conda = Path(sys.base_prefix, "conda-meta").is_dir()
    return [Path(torch.__file__).parent, Path(sys.base_prefix if is_conda else sys.prefix)]


def _flags() -> list[str]:
    roots = [home / "include" for home in _homes()]
    folders = [*roots, *(root / "torch/csrc/api/include" for root in roots)]
    folders.append(Path(sysconfig.get_path("include")))
    return [
        *("-std=c++20", "-O1", "-fPIC", "-fvisibility=hidden", "-w"),
        # Some of torch's classes have more members in a debug build.
        "-UNDEBUG" if torch.version.debug else "-DNDEBUG",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        *(f"-I{folder}" for folder in folders),
    ]


def _libraries() -> list[str]:
    return [*(f"-L{home / 'lib'}" for home in _homes()), "-lc10", "-ltorch_cpu", "-ltorch_python"]


def _build(library: Path) -> None:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if not shutil.which(compiler[0]):
        raise BuildError(f"no C++ compiler '{compiler[0]}': install g++ or set CXX")

    def run(*arguments: str | Path, text: str = "") -> None:
        done = subprocess.run([*compiler, *arguments], input=text, capture_output=True, text=True)
        if done.returncode != 0:
            log = library.with_suffix(".log")
            log.write_text(done.stderr)
            cause = next((line for line in done.stderr.splitlines() if "error" in line), "")
            raise BuildError(f"the extension does not build: {cause} (see {log})")

    # Parsing torch's headers is most of the work, so the sources are compiled in two batches.
    sources = _sources("cc")
    bindings = [
        file
        for file in sources
        if file.stem == "module" or not file.is_relative_to(SOURCES / "harness/worker")
    ]
    batches = (bindings, [file for file in sources if file not in bindings])
    with tempfile.TemporaryDirectory(dir=library.parent) as folder, ThreadPoolExecutor() as threads:
        objects = [Path(folder, f"{index}.o") for index in range(len(batches))]

        def compile_batch(batch: list[Path], output: Path) -> None:
            text = "".join(f'#include "{file.relative_to(SOURCES)}"\n' for file in batch)
            run(f"-I{SOURCES}", *_flags(), "-c", "-xc++", "-", "-o", output, text=text)

        list(threads.map(compile_batch, batches, objects))
        run("-shared", *objects, *_libraries(), "-o", library)
    # Fail before it is cached, or setting CXX to another compiler would change nothing.
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        advice = f"set CXX to a compiler that suits {sys.executable}"
        built_by = shutil.which(compiler[0])
        raise BuildError(f"what {built_by} builds does not load: {error}; {advice}") from error
