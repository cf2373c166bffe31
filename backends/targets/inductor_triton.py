"""Inductor's Triton kernels without a GPU: compiled to a cubin, and run in Triton's interpreter."""

# /// target
# [inductor-triton]
# like = "inductor"
# is_in_torch = false
# is_interpreted = true
# builds_kernels = false
# options = ["_functorch.", "_inductor.", "-_inductor.cpp", "-_inductor.coordinate"]
# setting = "arch"
# requirement = "triton>=3.6"
# devices = ["cpu"]
# ///

import contextlib
import functools
import inspect
import json
import types
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import torch
import triton
from torch._inductor.async_compile import AsyncCompile
from torch._inductor.codecache import PyCodeCache
from torch._inductor.runtime.triton_heuristics import GridExpr
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, CompilationError

from branchsmith.backends import activity, pipeline
from branchsmith.backends.targets import inductor
from branchsmith.backends.triton_on_cpu import interpreter as triton_interpreter

_OLDEST_TRITON = (3, 6)
_WARP_SIZE = 32
_OPTIONS = {"cpu_backend": "triton", "compile_threads": 1}


class _NoDevice:
    """Inductor asks Triton for a driver and a compiler for the tensors' device."""

    def __init__(self, target: Any = None) -> None:
        self.target = GPUTarget("cpu", 0, 1)

    @staticmethod
    def is_active() -> bool:
        return not triton.backends.backends["nvidia"].driver.is_active()

    @staticmethod
    def supports_target(target: Any) -> bool:
        return bool(target.backend == "cpu")

    def get_current_target(self) -> Any:
        return self.target

    def parse_options(self, options: Any) -> Any:
        return types.SimpleNamespace()

    def hash(self) -> str:
        return "branchsmith"


class _Kernel:
    """In place of Inductor's autotuner, with the first of its configurations."""

    def __init__(self, tuner: Any) -> None:
        self.tuner = tuner
        self.config = tuner.configs[0]
        self.types: dict[str, str] = tuner.triton_meta["signature"]
        self.constants = {**tuner.triton_meta["constants"], **self.config.kwargs}

    def build_cubin(self, capability: int) -> None:
        attributes = self.tuner.triton_meta["configs"][0]
        try:
            built = triton.compile(
                ASTSource(self.tuner.fn, self.types, self.constants, attributes),
                GPUTarget("cuda", capability, _WARP_SIZE),
                {"num_warps": self.config.num_warps, "debug": True, "sanitize_overflow": False},
            )
        except CompilationError as error:
            # Its message starts with the kernel's source, and the cause is at the innermost end.
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            why = str(cause).strip().rpartition("\n")[2]
            # For a GPU, Inductor would have asked about that first.
            if "not supported in this architecture" in why:
                activity.current.obstacle = f"Triton has no such type for sm_{capability}: {why}"
            if why.endswith("atomic_add does not support int1"):
                activity.current.obstacle = "on a GPU, Inductor leaves a sum into bools to eager"
            raise RuntimeError(f"Triton cannot compile a kernel: {why}") from error
        if not built.asm["cubin"].startswith(b"\x7fELF"):
            raise RuntimeError(f"Triton gives no cubin for {self.tuner.fn.__name__}")
        activity.current.cubins.add(self)

    def run(self, *args: Any, **launch_options: Any) -> None:
        function, meta = self.tuner.fn.fn, self.tuner.inductor_meta
        with _standing_in():
            parameters = inspect.signature(function).parameters
            passed = [name for name in parameters if not _is_constant(parameters[name])]
            values = dict(zip([*passed, *meta.get("extra_launcher_args", ())], args, strict=True))
            grid = GridExpr.from_meta(meta, self.config).eval_slow(dict(values))
            arguments = {name: (values | self.constants)[name] for name in parameters}
        activity.current.kernels.add(self)
        # An earlier program of the same process may have built it.
        activity.current.cubins.add(self)
        triton_interpreter.launch(function, grid, arguments, self.types)


@contextlib.contextmanager
def _standing_in() -> Iterator[None]:
    """Marks a failure inside as ours, so that the run is inconclusive rather than a finding."""
    try:
        yield
    except Exception as error:
        activity.current.obstacle = f"a kernel cannot be launched without a GPU: {error!r}"
        raise


def _is_constant(parameter: inspect.Parameter) -> bool:
    return "constexpr" in str(parameter.annotation)


@dataclass
class _InductorTriton:
    capability: int
    options: dict[str, Any]
    compiler_name = "inductor_triton"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        graphs = [part.graph for part in module.modules() if hasattr(part, "graph")]
        if any(str(node.target) == "flex_attention" for graph in graphs for node in graph.nodes):
            raise NotImplementedError("flex_attention has no Triton template for the CPU")
        _take_over_kernels(self.capability)
        compile_fx: Any = pipeline.callable_of("inductor")
        return compile_fx(module, inputs, config_patches=self.options | _OPTIONS)


@functools.cache
def _take_over_kernels(capability: int) -> None:
    """Never undone, since a backward graph is compiled long after the backend has returned."""
    triton.backends.backends["cpu"] = triton.backends.Backend(_NoDevice, _NoDevice)
    original = AsyncCompile.triton

    def load(self: Any, name: str, source: str, device_str: str = "cuda") -> Any:
        # From torch 2.16 on, only the kernel itself may say what it is for.
        if device_str != "cpu" and "DeviceProperties(type='cpu'" not in source:
            return original(self, name, source, device_str)
        tuner = getattr(PyCodeCache.load(source), name)
        with _standing_in():
            kernel = _Kernel(tuner)
        kernel.build_cubin(capability)
        return kernel

    AsyncCompile.triton = load


def _arch_and_options(setting: str) -> tuple[str, dict[str, Any]]:
    options = json.loads(setting) if setting.startswith("{") else {"arch": setting}
    return options.pop("arch", "") or "sm_90", options


def warm_up(setting: str, keep: Any) -> dict[str, str]:
    inductor.warm_up(setting, keep)
    return {"triton": metadata.version("triton"), "arch": _arch_and_options(setting)[0]}


def try_out(setting: str) -> None:
    """Raises if this torch or Triton no longer takes the stand-ins, as every kernel then would."""
    x = torch.arange(4.0, device="cpu")
    torch.compile(eval("lambda x: x + 1", {}), backend=make("", setting))(x)
    if not activity.current.kernels:
        raise RuntimeError("Inductor's kernels no longer reach the interpreter")


@triton.jit
def _nothing():  # type: ignore[no-untyped-def]
    pass


def make(name: str, setting: str) -> _InductorTriton:
    if tuple(map(int, triton.__version__.split(".")[:2])) < _OLDEST_TRITON:
        raise ImportError(f"Triton {triton.__version__} is too old", name="triton")
    arch, options = _arch_and_options(setting)
    capability = int(arch.removeprefix("sm_"))
    # A missing ptxas or an architecture that it does not know must not be every kernel's fault.
    triton.compile(ASTSource(_nothing, {}), GPUTarget("cuda", capability, _WARP_SIZE))
    return _InductorTriton(capability, options)
