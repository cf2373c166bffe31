"""Says when compilation enters and leaves capture, ATen lowering and the backend."""

import collections
import copy
import functools
import importlib
from collections.abc import Callable
from typing import Any, Protocol

from branchsmith.backends.torch_hooks import compat, hooks, nesting

Call = Callable[..., Any]


class Clock(Protocol):
    def enter(self, function: str, phase: str, /) -> None: ...

    def leave(self) -> None: ...


class Phases:
    """Charges compile time to `clock`. Its hooks are never removed."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.function = ""  # whose call is under way
        self.frames = 0
        self.kernels: collections.Counter[str] = collections.Counter()
        hooks.hook("compile_frame", self._compile_frame)
        hooks.hook("call_backend", self._call_backend)
        hooks.hook("install_global", self._install_global)
        for name in ("_dynamo.backends.common", "_functorch.aot_autograd"):
            module = importlib.import_module(f"torch.{name}")
            hooks.patch(module, "aot_module_simplified", self._lower)

    def _within(self, function: str, phase: str, call: Call, /, *args: Any, **kwargs: Any) -> Any:
        self.clock.enter(function, phase)
        try:
            return call(*args, **kwargs)
        finally:
            self.clock.leave()

    def _compile_frame(self, original: Call, *args: Any, **kwargs: Any) -> Any:
        self.frames += 1
        phase = "backend" if nesting.backend_depth() else "capture"
        return self._within(self.function, phase, original, *args, **kwargs)

    def _call_backend(self, original: Call, *args: Any) -> Any:
        return self._within(self.function, "backend", original, *args)

    def _lower(self, original: Call, *args: Any, **kwargs: Any) -> Any:
        for name in ("fw_compiler", "bw_compiler", "inference_compiler"):
            compiler: Any = kwargs.get(name)
            # AOTAutograd's cache checks the type of Inductor's compiler, so the type is kept.
            if hasattr(compiler, "compiler_fn"):
                kwargs[name] = timed = copy.copy(compiler)
                timed.compiler_fn = self._as_backend(timed.compiler_fn)
            elif compiler:
                kwargs[name] = self._as_backend(compiler)
        return self._within(self.function, "aten", original, *args, **kwargs)

    def _as_backend(self, compiler: Call) -> Call:
        # A backward graph is compiled after its function has returned.
        function = self.function
        metrics = importlib.import_module("torch._inductor.metrics")

        def timed(*args: Any, **kwargs: Any) -> Any:
            before = metrics.generated_kernel_count
            compiled = self._within(function, "backend", compiler, *args, **kwargs)
            self.kernels[function] += metrics.generated_kernel_count - before
            return compiled

        return timed

    def _install_global(self, original: Call, output: Any, name: str, value: Any) -> Any:
        """Thunder compiles, and Triton tunes, when a graph is first called."""
        if not compat.is_compiled_graph(name, value):
            return original(output, name, value)
        scope, function = output.global_scope, self.function

        @functools.wraps(value)
        def first_call(*inputs: Any) -> Any:
            scope[name] = value
            return self._within(function, "backend", value, *inputs)

        return original(output, name, first_call)
