"""A graph as lines of Python, any of which can be put into a function of their own."""

import functools
import gc
import operator
import re
from dataclasses import dataclass
from typing import Any

import torch

from branchsmith.backends.graphs import fx_nodes, graph_parts


@dataclass
class Step:
    """One node. harness/protocol/graph_records.h describes the fields."""

    name: str
    kind: str
    code: str
    inputs: list[int]
    operator: str
    module: str = ""
    forward: str = ""
    file: str = ""
    line: int = 0
    source: str = ""


def steps_of(graph_module: Any, frame_self: Any) -> list[Step]:
    """`frame_self` is the `self` of the function that was captured, if it has one."""
    nodes = list(graph_module.graph.nodes)
    numbers = {node: number for number, node in enumerate(nodes)}
    lines, modules = _lines_by_name(graph_module), _modules_by_id()
    steps = []
    for node in nodes:
        inputs = [numbers[source] for source in node.all_input_nodes]
        code, place = lines.get(node.name, ""), graph_parts.place_of(node)
        step = Step(node.name, _kind(node), code, inputs, fx_nodes.operator_of(node), **place)
        keys = [str(id(frame_self)), *(node.meta.get("nn_module_stack") or ())]
        for key in keys:
            if found := modules.get(key.partition("@")[0]):
                step.module, step.forward = found[0], _forward_of(found[1])
        steps.append(step)
    return steps


def _kind(node: Any) -> str:
    if node.op in ("placeholder", "output"):
        return "input" if node.op == "placeholder" else "output"
    if node.op != "get_attr" and (fx_nodes.is_operation(node) or node.target is operator.setitem):
        return "operation"
    return "switch" if _is_switch(node) else "lookup"


def _is_switch(node: Any) -> bool:
    has_no_value = node.op == "call_function" and node.meta.get("example_value") is None
    return has_no_value and all(map(_is_switch, node.all_input_nodes))


def _lines_by_name(graph_module: Any) -> dict[str, str]:
    lines = {}
    for line in graph_module.graph.python_code("self").src.splitlines():
        # The graph frees each value after its last use. `x[0] = y;  setitem = x` names a node last.
        line = re.sub(r";  (\w+ = )+None$", "", line).strip()
        if named := re.match(r"(\w+)( ?: .*?)? = ", line.rpartition(";  ")[2]):
            lines[named[1]] = line.replace(";  ", "; ")
    return lines


def _modules_by_id() -> dict[str, tuple[str, Any]]:
    """Each with its path from the outermost module that holds it."""
    found: dict[str, tuple[str, Any]] = {}
    for root in [x for x in gc.get_objects() if issubclass(type(x), torch.nn.Module)]:
        is_wrapper = isinstance(root, torch._dynamo.eval_frame.OptimizedModule)
        if is_wrapper or "_modules" not in vars(root):
            continue
        for path, module in torch.nn.Module.named_modules(root):
            path = re.sub(r"\.?_orig_mod\b", "", path)
            if len(path) >= len(found.get(str(id(module)), ("",))[0]):
                found[str(id(module))] = path, module
    return found


def _forward_of(module: Any) -> str:
    owner = next(kind for kind in type(module).__mro__ if "forward" in vars(kind))
    return _reference_to(owner)


@functools.cache
def _reference_to(kind: type) -> str:
    return "" if "<" in kind.__qualname__ else f"{kind.__module__}:{kind.__qualname__}.forward"
