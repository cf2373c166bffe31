"""Notes which members of the components in components.toml act on the graphs being compiled."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import torch

from branchsmith.backends.torch_hooks import compat, hooks

# It is told the component, the member's name, and what a user calls it.
Note = Callable[[str, str, str], None]


def watch(note: Note) -> None:
    # Nothing acts on a graph that comes from a cache.
    compat.switch_off_disk_caches()
    observer = importlib.import_module("torch.fx.passes.graph_transform_observer")
    matcher = importlib.import_module("torch._inductor.pattern_matcher")
    lowering = importlib.import_module("torch._inductor.graph").GraphLowering
    tracer = importlib.import_module("torch.fx.experimental.proxy_tensor")
    for method in ("apply_graph_pass", "apply_gm_pass"):
        hooks.patch(observer.GraphTransformObserver, method, functools.partial(_pass, note))
    for kind in matcher.PatternEntry.__subclasses__():
        hooks.patch(kind, "apply", functools.partial(_pattern, note))
    hooks.patch(lowering, "call_function", functools.partial(_lowering, note))
    hooks.patch(tracer, "maybe_handle_decomp", functools.partial(_decomposition, note))
    hooks.patch(lowering, "run", functools.partial(_custom_passes, note))


def _pass(note: Note, original: hooks.Hook, observer: Any, *rest: Any) -> Any:
    before = str(observer.gm.graph)
    try:
        return original(observer, *rest)
    finally:
        if str(observer.gm.graph) != before:
            note("pass", observer.passname, observer.passname)


def _custom_passes(note: Note, original: hooks.Hook, *given: Any) -> Any:
    """Read while a graph is compiled, when the options of `torch.compile` are in force too."""
    config = importlib.import_module("torch._inductor.config")
    for name in config.get_config_copy():
        if "custom" in name and name.endswith("pass") and (value := getattr(config, name, None)):
            note("custom pass", name, getattr(value, "__name__", type(value).__name__))
    return original(*given)


def _pattern(note: Note, original: hooks.Hook, entry: Any, *rest: Any) -> Any:
    handler = vars(entry).get("handler")
    if name := getattr(entry, "pattern_name", None) or getattr(handler, "__name__", ""):
        note("pattern", name, name)
    return original(entry, *rest)


def _lowering(note: Note, original: hooks.Hook, graph: Any, target: Any, *rest: Any) -> Any:
    if isinstance(target, torch._ops.OpOverload):
        note("lowering", str(target), f"of {target}")
    return original(graph, target, *rest)


def _decomposition(note: Note, original: hooks.Hook, mode: Any, target: Any, *rest: Any) -> Any:
    is_decomposed = True  # even by one that raises an error
    try:
        result = original(mode, target, *rest)
        is_decomposed = result is not NotImplemented
        return result
    finally:
        if is_decomposed:
            note("decomposition", str(target), f"of {target}")
