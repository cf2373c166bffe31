"""Thunder's ThunderCompiler, with its split recorded and checked."""

# /// target
# [thunder]
# is_in_torch = false
# splits = true
# # What it does not support goes to Inductor.
# has_own_generator = true
# package = "thunder"
# requirement = "lightning-thunder"
# devices = ["cpu", "cuda"]
# ///

import collections
import functools
import importlib
import inspect
import json
import re
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import torch
from torch.fx._lazy_graph_module import _use_lazy_graph_module

from branchsmith.backends import activity
from branchsmith.backends.graphs import fx_nodes
from branchsmith.backends.steps import own_split
from branchsmith.backends.targets import inductor
from branchsmith.backends.torch_hooks import cuda_driver

_NAMED_TENSOR_METHODS = ("align_as", "align_to", "has_names", "refine_names", "rename")


@functools.cache
def import_thunder() -> Any:
    """Thunder 0.2.6 reads attributes on import that torch has dropped since 2.10."""
    own_split.watch()
    missing = [name for name in _NAMED_TENSOR_METHODS if not hasattr(torch.Tensor, name)]
    function = torch.autograd.Function
    apply = inspect.getattr_static(function, "apply")
    has_own_apply = "apply" in vars(function)
    for name in missing:
        stand_in = functools.partial(_absent)
        setattr(torch.Tensor, name, functools.wraps(_absent)(stand_in))
        stand_in.__name__ = name  # type: ignore[attr-defined]
    if not inspect.ismethod(function.apply):
        function.apply = classmethod(lambda cls, *a, **k: apply.__get__(None, cls)(*a, **k))
    try:
        return importlib.import_module("thunder.dynamo")
    finally:
        # The program under test gets torch as it was.
        for name in missing:
            delattr(torch.Tensor, name)
        if has_own_apply:
            function.apply = apply
        elif "apply" in vars(function):
            del function.apply


def _absent(*args: Any, **kwargs: Any) -> None:
    raise NotImplementedError("this torch has no named tensors")


@dataclass
class _Thunder:
    options: dict[str, Any]
    compiler_name = "thunder"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        check = functools.partial(_check_split, _operations(module))
        compiler = import_thunder().ThunderCompiler(**self.options)
        # Thunder would run the code generation of a lazy module in its own interpreter, and fail.
        with _use_lazy_graph_module(False), own_split.listening(module, check):
            root = compiler(module, inputs)
        activity.announce(root, _parts(root, compiler.subgraph_infos[-1]))

        def run(*inputs: Any) -> Any:
            try:
                return root(*inputs)
            except NotImplementedError as error:
                # Thunder compiles at the first call, so that is where it declines.
                vars(error)["branchsmith_origin"] = "declined"
                activity.current.declined = activity.headline(str(error))
                why = f"NotImplementedError: {activity.current.declined}"
                activity.current.obstacle = f"the backend declined a graph: {why}"
                raise

        return run


def _operations(module: Any) -> collections.Counter[str]:
    nodes = filter(fx_nodes.holds_tensor, fx_nodes.calls_of(module))
    return collections.Counter(map(fx_nodes.operator_of, nodes))


def _check_split(captured: collections.Counter[str], root: Any) -> None:
    placed = sum((_operations(x) for _, x in fx_nodes.submodules(root)), collections.Counter[str]())
    if placed != captured:
        lost, repeated = dict(captured - placed), dict(placed - captured)
        raise own_split.BadSplit(f"Thunder's split loses {lost} and repeats {repeated}")


def _parts(root: Any, info: Any) -> list[activity.Part]:
    calls = root.graph.find_nodes(op="call_module")
    parts = []
    for call, (module, compiled) in zip(
        calls, info.submodule_to_compiled_functions.items(), strict=True
    ):
        is_supported = compiled.compiler.name == "THUNDER"
        reason = "" if is_supported else _reason(module, info.split_reasons)
        parts.append(activity.Part(call.target, module, is_supported, reason, "inductor"))
    return parts


def _reason(module: Any, reasons: list[Any]) -> str:
    """Thunder's reasons are one list for the graph, and name their node."""
    for node in fx_nodes.calls_of(module):
        for reason in reasons:
            if re.search(rf"name: {re.escape(node.name)}\b", reason.info or ""):
                kind = reason.reason_type.name.lower().replace("_", " ")
                return f"{fx_nodes.operator_of(node)}: {kind}"
    first = next(map(fx_nodes.operator_of, fx_nodes.calls_of(module)), "an empty submodule")
    kinds = {reason.reason_type.name.lower().replace("_", " ") for reason in reasons}
    return f"{first}: {' or '.join(sorted(kinds)) or 'Thunder gives no reason'}"


def warm_up(options: str, keep: Any) -> dict[str, str]:
    facts = inductor.warm_up(options, keep)
    # Its executors ask the GPU what it can do, which starts CUDA.
    if not cuda_driver.is_installed():
        import_thunder()
    return {**facts, "thunder": metadata.version("lightning-thunder")}


def make(name: str, options: str) -> _Thunder:
    backend = _Thunder(json.loads(options or "{}"))
    import_thunder().ThunderCompiler(**backend.options)
    return backend
