"""Splits a captured graph into submodules for the backend and submodules that run eagerly."""

import traceback
import types
import zlib
from dataclasses import dataclass, field
from typing import Any

import torch
from torch._dynamo.exc import BackendCompilerFailed
from torch.fx._lazy_graph_module import _use_lazy_graph_module
from torch.fx.experimental.symbolic_shapes import has_free_symbols
from torch.fx.passes.split_module import split_module

from branchsmith.backends import activity, pipeline
from branchsmith.backends.graphs import fx_nodes, splice
from branchsmith.backends.steps import operator_support

_NODES_PER_RANDOM_CUT = 3
_TAKE_EVERYTHING = ("eager", "aot_eager", "aot_eager_decomp_partition", "inductor")


@dataclass
class _Segment:
    is_supported: bool
    reason: str
    nodes: list[Any] = field(default_factory=list)


@dataclass
class _Splitter:
    backend: Any
    operators: set[str]
    cuts_at_random: bool
    compiler_name = "split"

    def __call__(self, captured: Any, inputs: list[Any]) -> Any:
        backend = pipeline.callable_of(self.backend)
        # A backend may rewrite the graph before it declines.
        module = fx_nodes.copied(captured)
        whole = None
        # torch.compile has wrapped the script's own.
        objection = operator_support.stated_by(getattr(backend, "compiler_fn", backend), module)
        operations = list(filter(fx_nodes.is_operation, fx_nodes.calls_of(module)))
        if self.operators:
            objection = operator_support.against_list(self.operators)
        elif any(map(operator_support.outside_contract, operations)):
            objection = operator_support.within_contract(
                objection or operator_support.by_asking(backend, module)
            )
        elif objection is None and self.backend not in _TAKE_EVERYTHING:
            try:
                whole = backend(captured, inputs)
            except Exception as error:
                if not operator_support.is_declining(error):
                    raise
                objection = operator_support.by_asking(backend, module)
                if not any(map(objection, operations)):
                    raise
        segments = _segments(module, objection or (lambda node: ""), self.cuts_at_random)
        if len(segments) <= 1 and all(segment.is_supported for segment in segments):
            activity.current.handed_over = True
            return backend(captured, inputs) if whole is None else whole

        sizes = [len(segment.nodes) for segment in segments]
        # Split, rejoin and split again, so that a bug in the split or the splice shows up.
        root = _cut(splice.inline(_cut(module, sizes)), sizes)
        parts = [
            activity.Part(name, submodule, segment.is_supported, segment.reason)
            for (name, submodule), segment in zip(fx_nodes.submodules(root), segments, strict=True)
        ]
        for part in parts:
            if part.is_supported:
                setattr(root, part.attribute, _Compiled(part.module, self.backend))
        activity.announce(root, parts)
        activity.current.withheld = self.backend != "eager"
        return root.forward


class _Compiled(torch.nn.Module):
    """Captured again when it first runs, so that the backend gets real inputs and their guards."""

    def __init__(self, module: Any, backend: Any) -> None:
        super().__init__()
        values = [x.meta.get("example_value") for x in module.graph.nodes if x.op == "placeholder"]
        is_symbolic = any(
            isinstance(x, torch.Tensor | torch.SymInt) and has_free_symbols(x) for x in values
        )
        self.eager = module.forward
        # Dynamo skips all code that FX generates while a frame is compiled, but not a copy of it.
        copy = types.FunctionType(self.eager.__code__.replace(), self.eager.__globals__)
        self.compiled = torch.compile(
            types.MethodType(copy, module), backend=backend, dynamic=is_symbolic or None
        )

    def __call__(self, *inputs: Any) -> Any:
        # The graph already holds what modes and subclasses do, and Dynamo would add it again.
        modes = torch.overrides._get_current_function_mode_stack()
        if any(type(mode).__name__ != "DeviceContext" for mode in modes) or any(
            torch.is_tensor(x) and type(x) not in (torch.Tensor, torch.nn.Parameter) for x in inputs
        ):
            activity.current.cuts["a mode or a tensor subclass keeps a call eager"] += 1
            return self.eager(*inputs)
        try:
            results = self.compiled(*inputs)
        except Exception as error:
            # Only our split captures it a second time, so a failure there is not a finding.
            if not _is_from_capture(error):
                raise
            activity.current.cuts["Dynamo cannot capture a submodule"] += 1
            return self.eager(*inputs)
        activity.current.handed_over = True
        return results


def _is_from_capture(error: Exception) -> bool:
    modules = {
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)
    }
    return "torch._dynamo.convert_frame" in modules and not isinstance(error, BackendCompilerFailed)


def _segments(
    module: Any, objection: operator_support.Objection, at_random: bool
) -> list[_Segment]:
    """Runs of consecutive nodes. Nothing is reordered, since any node may write to a view."""
    nodes = fx_nodes.calls_of(module)
    reasons = {node: objection(node) for node in nodes if fx_nodes.is_operation(node)}
    cuts = {node for node in list(reasons)[1:] if at_random and _is_random_cut(node)}
    if not cuts and not any(reasons.values()):
        return [_Segment(True, "", nodes)]
    reasons |= _must_stay_eager(nodes)
    segments: list[_Segment] = []
    undecided: list[Any] = []
    for node in nodes:
        if node not in reasons:
            (segments[-1].nodes if segments else undecided).append(node)
            continue
        reason, is_supported = reasons[node], not reasons[node]
        if not segments:
            segments.append(_Segment(is_supported, reason, undecided))
        elif is_supported != segments[-1].is_supported:
            segments.append(_Segment(is_supported, reason or "what follows is supported"))
        elif is_supported and node in cuts:
            segments.append(_Segment(True, "at random"))
        segments[-1].nodes.append(node)
    return segments


def _is_random_cut(node: Any) -> bool:
    """Hashes only the node and its inputs, so that the cut stays while a program is reduced."""
    value = node.meta.get("example_value")
    kind = (value.dtype, value.dim()) if torch.is_tensor(value) else None
    sources = [fx_nodes.operator_of(x) for x in node.all_input_nodes if x.op.startswith("call")]
    key = f"{fx_nodes.operator_of(node)}{kind}{sources}"
    return zlib.crc32(key.encode()) % _NODES_PER_RANDOM_CUT == 0


def _must_stay_eager(nodes: list[Any]) -> dict[Any, str]:
    """The nodes that would change meaning if compiled separately, each with the reason."""
    if any(fx_nodes.operator_of(node) in ("grad", "_autograd_grad") for node in nodes):
        return dict.fromkeys(nodes, "the graph differentiates its own intermediates")
    reasons = {}
    depth = 0
    for node in nodes:
        name = fx_nodes.operator_of(node)
        depth += name.endswith(("increment_nesting", "enter_dual_level"))
        if depth > 0:
            reasons[node] = "it is inside a function transform"
        elif isinstance(node.target, torch._ops.HigherOrderOperator):
            reasons[node] = f"{name} holds graphs of its own"
        elif all(x.meta.get("example_value") is None for x in [node, *node.all_input_nodes]):
            reasons[node] = f"{name} sets torch's state for what follows"
        depth -= name.endswith(("decrement_nesting", "exit_dual_level"))
    return reasons


def _opaque() -> None:
    """Stands for a node's target while split_module is at work."""


def _cut(module: Any, sizes: list[int]) -> Any:
    """Into submodules with these numbers of calls."""
    numbers = [number for number, size in enumerate(sizes) for _ in range(size)]
    partition = dict(zip(fx_nodes.calls_of(module), numbers, strict=True))
    # split_module would repeat autocast and grad switches in every submodule and add symbols to
    # their inputs. Here the state and the sizes are those of the real call.
    bare = fx_nodes.copied(module)
    for node, original in zip(bare.graph.nodes, module.graph.nodes, strict=True):
        node.meta = {"original": original}
        # As an input's annotation, it would have to be reachable by its name.
        node.type = None
        if node.op == "call_function":
            node.target = _opaque
    with _use_lazy_graph_module(False):
        root = split_module(
            bare,
            bare,
            lambda node: partition[node.meta["original"]],
            keep_original_order=True,
            keep_original_node_name=True,
        )
    for submodule in [root, *(submodule for _, submodule in fx_nodes.submodules(root))]:
        for node in submodule.graph.nodes:
            if original := node.meta.get("original"):
                node.meta = dict(original.meta)
                node.target = original.target if node.target is _opaque else node.target
        submodule.recompile()
    return root


def make(name: str, operators: str, backend: Any) -> _Splitter:
    return _Splitter(backend, set(filter(None, operators.split(","))), name == "random-split")
