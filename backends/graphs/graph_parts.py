"""Parts of a captured graph to run on their own, and how to name a node or a submodule."""

import linecache
import operator
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import fx

from branchsmith.backends import activity
from branchsmith.backends.graphs import fx_nodes


def is_tensor(node: Any) -> bool:
    return isinstance(node.meta.get("example_value"), torch.Tensor)


def computing_nodes(module: Any) -> list[Any]:
    return [
        node
        for node in module.graph.nodes
        if node.op.startswith("call") and (is_tensor(node) or node.target is operator.setitem)
    ]


def up_to(module: Any, last: Any, returned: Sequence[Any] = ()) -> Any:
    """The graph cut off after `last`. By default it returns that and what later nodes read."""
    graph = fx.Graph()
    copies: dict[Any, Any] = {}
    for node in module.graph.nodes:
        # A later node without tensors may be the one that leaves autocast or no_grad again.
        restores_state = node.op.startswith("call") and not is_tensor(node)
        restores_state &= all(x in copies and not is_tensor(x) for x in node.all_input_nodes)
        if node <= last or node.op == "placeholder" or (restores_state and _is_switch(node)):
            copies[node] = graph.node_copy(node, copies.__getitem__)
    live = [
        copies[node]
        for node in computing_nodes(module)
        if node <= last and is_tensor(node) and (node is last or any(x > last for x in node.users))
    ]
    graph.output(tuple([copies[node] for node in returned] or live))
    part = fx.GraphModule(module, graph)
    part.meta.update(module.meta)
    return part


def _is_switch(node: Any) -> bool:
    return node.op == "call_function" and node.meta.get("example_value") is None


def describe(node: Any) -> dict[str, Any]:
    # For `torch.sort(x)[0]`, name the sort rather than the indexing.
    if node.target is operator.getitem and not is_tensor(node.args[0]):
        node = node.args[0]
    target = getattr(node.target, "__name__", str(node.target))
    arguments = [*map(repr, node.args), *(f"{key}={x!r}" for key, x in node.kwargs.items())]
    return {
        "target": target.partition(".")[0],
        "node": f"{node.name} = {target}({', '.join(arguments)})",
        **place_of(node),
    }


def place_of(node: Any) -> dict[str, Any]:
    """The innermost line outside torch that led to the node."""
    trace = node.meta.get("stack_trace") or ""
    for file, line in reversed(re.findall(r'^\s*File "(.*)", line (\d+)', trace, re.MULTILINE)):
        if not file.startswith(os.path.join(os.path.dirname(torch.__file__), "")):
            source = linecache.getline(file, int(line)).strip()
            return {"file": file, "line": int(line), "source": source}
    return {}


def summary(part: activity.Part) -> dict[str, Any]:
    nodes = filter(fx_nodes.is_operation, fx_nodes.calls_of(part.module))
    return {
        "fallback": "" if part.is_supported else part.fallback,
        "reason": part.reason,
        "operators": list(map(fx_nodes.operator_of, nodes)),
    }


def surround(root: Any, part: activity.Part, around: Callable[..., Any]) -> None:
    """From now on the split graph calls `around(submodule, *inputs)`."""
    submodule = getattr(root, part.attribute)

    class Surrounded(torch.nn.Module):
        def __call__(self, *inputs: Any) -> Any:
            return around(submodule, *inputs)

    setattr(root, part.attribute, Surrounded())
