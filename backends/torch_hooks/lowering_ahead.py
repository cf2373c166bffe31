"""Lowers a program's graphs before it is compared, so that its kernels can be built with others.

In that first run the graphs run eagerly. The comparison then gets what was lowered, from memory if
it can be told that the graph is the same, and otherwise from torch's own caches.
"""

import contextlib
import copy
import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any
from unittest import mock

import torch
import torch.compiler.config

from branchsmith.backends.torch_hooks import compat, cuda_driver, hooks, kernel_builds, shortcuts

Call = Callable[..., Any]

_MOST_KEPT = 192


@dataclass
class Lowerer:
    builder: kernel_builds.Builder
    # Equal for scripts that differ only in their inputs' values, if that is known.
    program: str = ""
    reached: set[str] = field(default_factory=set)  # lowerings and rewrites, in the first run
    _lowered: dict[tuple[str, ...], tuple[Call, list[Any]]] = field(default_factory=dict)
    _is_inside: bool = False
    _is_installed: bool = False

    def install(self) -> None:
        if self._is_installed:
            return
        self._is_installed = True
        shortcuts.take_for_inductor()
        # A confirmation must not get what was lowered here from torch's caches.
        torch.compiler.config.cache_key_tag += "branchsmith's shortcuts"
        self.builder.install()
        hooks.patch(_inductor("compile_fx"), "compile_fx", self._compile)
        hooks.patch(_inductor("graph").GraphLowering, "call_function", self._note_lowering)
        for entry in _inductor("pattern_matcher").PatternEntry.__subclasses__():
            hooks.patch(entry, "apply", self._note_rewrite)

    @contextlib.contextmanager
    def first_run(self) -> Iterator[None]:
        self.reached = set()
        with self.builder.deferring():
            yield

    def _compile(self, original: Call, module: Any, inputs: list[Any], **options: Any) -> Any:
        if self._is_inside:
            return original(module, inputs, **options)
        key = self._key_of(module, inputs)
        compiled, kernels = self._lowered.get(key, (None, []))
        if not self.builder.is_deferring and any(kernel.is_waiting for kernel in kernels):
            self.builder.build_waiting()
        # Inductor rewrites the graph that it is given.
        eager = self.builder.is_deferring and torch.fx.GraphModule(
            module, copy.deepcopy(module.graph)
        )
        if compiled is None or any(kernel.is_refused for kernel in kernels):
            self.builder.seen = [] if not eager else self.builder.seen
            first = len(self.builder.seen)
            with self._lowering(uses_caches=not key):
                compiled = original(module, inputs, **options)
            if key:
                if len(self._lowered) >= _MOST_KEPT:
                    del self._lowered[next(iter(self._lowered))]
                self._lowered[key] = compiled, self.builder.seen[first:]
        elif eager:
            self.builder.seen += kernels
        return eager or compiled

    def _key_of(self, module: Any, inputs: list[Any]) -> tuple[str, ...]:
        """Empty if lowering may add guards, as it does for symbolic sizes."""
        if not self.program or not all(isinstance(each, torch.Tensor) for each in inputs):
            return ()
        layouts = [(each.shape, each.stride(), each.dtype, each.requires_grad) for each in inputs]
        return self.program, module.code, str(layouts)

    @contextlib.contextmanager
    def _lowering(self, uses_caches: bool) -> Iterator[None]:
        inductor, functorch = compat.config_of("_inductor"), compat.config_of("_functorch")
        with contextlib.ExitStack() as stack:
            if hasattr(functorch, "force_non_lazy_backward_lowering"):
                stack.enter_context(functorch.patch(force_non_lazy_backward_lowering=True))
            if not uses_caches:
                stack.enter_context(inductor.patch(fx_graph_cache=False))
                stack.enter_context(functorch.patch(enable_autograd_cache=False))
            self._is_inside = True
            stack.callback(setattr, self, "_is_inside", False)
            yield

    def _note_lowering(self, original: Call, lowering: Any, target: Any, *rest: Any) -> Any:
        result = original(lowering, target, *rest)
        value = lowering.current_node.meta.get("val")
        self.reached.add(f"{getattr(target, '__name__', '')} {getattr(value, 'dtype', '')}")
        return result

    def _note_rewrite(self, original: Call, entry: Any, *rest: Any) -> Any:
        name = getattr(getattr(entry, "handler", None), "__name__", "")
        self.reached.add(name or str(getattr(entry, "pattern_name", "")))
        return original(entry, *rest)


current: Lowerer | None = None


@contextlib.contextmanager
def building_together(is_wanted: bool) -> Iterator[None]:
    """In a campaign, the kernels of what is compiled in this block are built at its end."""
    if current is None or not is_wanted:
        yield
        return
    builder = current.builder
    builder.install()
    with builder.deferring():
        yield
    builder.build_waiting()
    for kernel in builder.seen:
        kernel.run = kernel.run or kernel.build_alone()


def prepare(keep: Callable[..., Path], confirms: bool) -> bool:
    """In the server. False if this torch has moved one of the hooks.

    If the campaign `confirms` its findings, that is done with Inductor's own builds.
    """
    global current
    try:
        _inductor("compile_fx").compile_fx, _inductor("graph").GraphLowering.call_function
        _inductor("pattern_matcher").PatternEntry  # noqa: B018
        builder = kernel_builds.make(keep)
    except (AttributeError, ImportError, RuntimeError, TypeError, ValueError, CalledProcessError):
        return False
    if not cuda_driver.is_installed():
        kernels = _fill_tables(builds=confirms)
        if not kernels or not builder.can_build(*kernels[0]):
            return False
    current = Lowerer(builder)
    return True


def _fill_tables(builds: bool) -> list[tuple[list[str], str]]:
    """Inductor's first graph takes seconds for imports and patterns, which children can share.

    Returns the types and the source of each of its kernels.
    """
    compiler = _inductor("async_compile").AsyncCompile
    original, kernels = compiler.cpp_pybinding, []

    def build(self: Any, types: list[str], source: str) -> Any:
        kernels.append((types, source))
        return original(self, types, source) if builds else lambda *_: None

    with (
        contextlib.suppress(Exception),
        mock.patch.object(compiler, "cpp_pybinding", build),
        compat.config_of("_inductor").patch(fx_graph_cache=False, compile_threads=1),
        compat.config_of("_functorch").patch(enable_autograd_cache=False),
    ):
        torch.compile(lambda x: x.sin(), backend="inductor")(torch.ones(2, device="cpu"))
        # The first matrix product has all of Triton's files hashed.
        _inductor("codecache").CacheBase.get_system()
    compat.forget_compiled_code()
    compat.dynamo.utils.counters.clear()
    _inductor("metrics").reset()
    return kernels


def _inductor(module: str) -> Any:
    return importlib.import_module(f"torch._inductor.{module}")
