"""Builds many of Inductor's C++ kernels in one run of the compiler, with Inductor's own flags.

Starting the compiler costs as much as five kernels do. What is found with this is confirmed in a
process without it.
"""

import contextlib
import ctypes
import importlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from branchsmith.backends.torch_hooks import compat, hooks

Call = Callable[..., Any]

_PREFIX = "#include <torch/csrc/inductor/cpp_prefix.h>"
_SCALARS = {"int64_t": ctypes.c_int64, "float": ctypes.c_float}
# An exception must not unwind into ctypes.
_CALLER = """
#line 1 "kernel_{number}"
namespace kernel_{number} {{ {body}
extern "C" const char* call_{number}({parameters}) try {{ kernel({arguments}); return nullptr; }}
catch (const std::exception& error) {{ return strdup(error.what()); }} }}
"""
_MOST_KEPT = 1024
# In KiB. Each of GCC's collections of its own garbage walks the whole precompiled header.
_RARE_COLLECTIONS = "--param=ggc-min-heapsize=1500000"
_KEEP_LIBRARIES = "-Wl,--no-as-needed"


@dataclass(eq=False)
class _Kernel:
    types: list[str]
    source: str
    build_alone: Call
    run: Call | None = None
    is_refused: bool = False  # by the compiler, so Inductor must build it and raise its own error

    @property
    def is_waiting(self) -> bool:
        return self.run is None and not self.is_refused

    def __call__(self, *arguments: Any) -> None:
        assert self.run is not None, "a kernel is called before it is built"
        self.run(*arguments)


@dataclass
class Builder:
    command: list[str]
    settings: str  # those of Inductor's from which the command follows
    is_deferring: bool = False  # nothing will be run until `build_waiting` has been called
    seen: list[_Kernel] = field(default_factory=list)  # since someone last emptied it
    _kernels: dict[str, _Kernel] = field(default_factory=dict)
    _waiting: list[_Kernel] = field(default_factory=list)
    _is_installed: bool = False

    def install(self) -> None:
        if self._is_installed:
            return
        self._is_installed = True
        compiler = _inductor("async_compile").AsyncCompile
        hooks.patch(compiler, "cpp_pybinding", self._add)
        hooks.patch(compiler, "wait", self._wait)

    @contextlib.contextmanager
    def deferring(self) -> Iterator[None]:
        """What is compiled in this block is left unbuilt, and its kernels are in `seen`."""
        self.seen, self.is_deferring = [], True
        try:
            yield
        finally:
            self.is_deferring = False

    def can_build(self, types: list[str], source: str) -> bool:
        return _PREFIX in source and self._build([_Kernel(types, source, lambda: None)]) is None

    def build_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._build_all(waiting)

    def _build_all(self, kernels: list[_Kernel]) -> None:
        """One kernel that the compiler refuses must not take the others with it."""
        errors = self._build(kernels) if kernels else None
        if errors is None:
            return
        # The compiler stops at its first error, so what it names earlier only has warnings.
        named = re.findall(r"kernel_(\d+):\d+", errors)
        if named or len(kernels) == 1:
            kernels.pop(int(named[-1]) if named else 0).is_refused = True
            self._build_all(kernels)
        else:
            self._build_all(kernels[::2])
            self._build_all(kernels[1::2])

    def _add(self, original: Call, compiler: Any, types: list[str], source: str) -> Any:
        kernel = self._kernels.get(source)
        if _settings() != self.settings or _PREFIX not in source or (kernel and kernel.is_refused):
            return original(compiler, types, source)
        if kernel is None:
            if len(self._kernels) == _MOST_KEPT:
                del self._kernels[next(iter(self._kernels))]
            kernel = _Kernel(types, source, lambda: original(compiler, types, source))
            self._kernels[source] = kernel
            self._waiting.append(kernel)
        self.seen.append(kernel)
        return kernel

    def _wait(self, original: Call, compiler: Any, scope: dict[str, Any]) -> Any:
        if not self.is_deferring:
            self.build_waiting()
            for kernel in scope.values():
                if isinstance(kernel, _Kernel) and kernel.run is None:
                    kernel.run = kernel.build_alone()
        return original(compiler, scope)

    def _build(self, kernels: list[_Kernel]) -> str | None:
        """Returns the compiler's errors if it fails."""
        unit = "".join(_with_caller(number, kernel) for number, kernel in enumerate(kernels))
        with tempfile.NamedTemporaryFile(dir=_inductor("codecache").cache_dir()) as output:
            command = [*self.command, "-o", output.name]
            done = subprocess.run(command, input=unit, capture_output=True, text=True)
            if done.returncode != 0:
                Path(output.name).touch()
                return done.stderr
            try:
                library = ctypes.CDLL(output.name)
            except OSError as error:
                return str(error)
        for number, kernel in enumerate(kernels):
            kernel.run = _bound(library, number, kernel.types)
        return None


def make(keep: Callable[..., Path]) -> Builder:
    """Raises an error if this torch builds its kernels another way."""
    compiler = _inductor("async_compile").AsyncCompile
    compiler.cpp_pybinding, compiler.wait  # noqa: B018
    building = _inductor("cpp_builder")
    options = building.CppTorchDeviceOptions(
        vec_isa=_inductor("cpu_vec_isa").pick_vec_isa(),
        device_type="cpu",
        **_inductor("codecache").CppPythonBindingsCodeCache.cpp_compile_command_flags,
    )
    words = shlex.split(building.CppBuilder("unit", "SOURCE", options).get_command_line())
    # Warnings take time. With -w, though, some errors would go too.
    flags = [word for word in words[: words.index("-o")] if word not in ("SOURCE", "-Wall")]
    flags.append("-g0")
    libraries = words[words.index("-o") + 2 :]

    def precompile(folder: Path) -> None:
        (folder / "prefix.h").write_text(f"{_PREFIX}\n#include <cstring>\n")
        command = [*flags, "-c", "-xc++-header", "prefix.h", "-o", "prefix.h.gch"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        # The linker takes half a second to read torch's libraries. The loader finds them as well
        # through an empty one that needs them.
        command = [*flags, "-xc++", os.devnull, "-o", "libneeds.so", _KEEP_LIBRARIES, *libraries]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)

    version = subprocess.run([flags[0], "--version"], capture_output=True).stdout
    folder = keep("prefix", repr((flags, libraries, version, compat.build_of_torch())), precompile)
    flags += [_RARE_COLLECTIONS, "-pipe", "-Wfatal-errors"]
    source = ["-include", str(folder / "prefix.h"), "-xc++", "-"]
    linking = ["-xnone", _KEEP_LIBRARIES, str(folder / "libneeds.so")]
    return Builder([*flags, *source, *linking], _settings())


def _inductor(module: str) -> Any:
    return importlib.import_module(f"torch._inductor.{module}")


def _settings() -> str:
    config = compat.config_of("_inductor")
    exactness = (
        config.cpp.enable_unsafe_math_opt_flag,
        config.cpp.enable_floating_point_contract_flag,
    )
    return f"{_inductor('cpu_vec_isa').pick_vec_isa()}{exactness}"


def _with_caller(number: int, kernel: _Kernel) -> str:
    return _CALLER.format(
        number=number,
        body=kernel.source.replace(_PREFIX, "").replace('extern "C"', "static"),
        parameters=", ".join(f"{kind} a{i}" for i, kind in enumerate(kernel.types)),
        arguments=", ".join(f"a{i}" for i in range(len(kernel.types))),
    )


def _bound(library: ctypes.CDLL, number: int, types: list[str]) -> Call:
    kinds: list[Any] = [
        _SCALARS.get(kind.removeprefix("const "), ctypes.c_void_p) for kind in types
    ]
    function = ctypes.PYFUNCTYPE(ctypes.c_char_p, *kinds)((f"call_{number}", library))
    are_tensors = [kind.endswith("*") for kind in types]

    def run(*arguments: Any) -> None:
        with compat.overrides_off():
            pairs = zip(arguments, are_tensors, strict=True)
            values = [each.data_ptr() if is_tensor else each for each, is_tensor in pairs]
        if error := function(*values):
            raise RuntimeError(error.decode())

    return run
