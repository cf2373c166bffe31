"""Which nodes of a captured graph a backend may be given, and why not the others."""

import copy
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import fx
from torch.utils import _pytree as pytree

# Empty for a node that is supported.
Objection = Callable[[Any], str]

_SPELLINGS = {
    **{f"i{name}": f"{name}_" for name in ("add", "sub", "mul", "pow")},
    "truediv": "div",
    "itruediv": "div_",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "and_": "bitwise_and",
    "or_": "bitwise_or",
    "xor": "bitwise_xor",
    "invert": "bitwise_not",
}


def operator_of(node: Any) -> str:
    """`x + y`, `x.add(y)` and `torch.ops.aten.add.Tensor(x, y)` are all "add"."""
    name = str(getattr(node.target, "__name__", node.target)).partition(".")[0]
    return _SPELLINGS.get(name, name)


def copied(module: Any) -> Any:
    """With a graph of its own, and the same attributes."""
    return fx.GraphModule(module, copy.deepcopy(module.graph))


def calls_of(module: Any) -> list[Any]:
    return [node for node in module.graph.nodes if node.op.startswith("call")]


def submodules(root: Any) -> list[tuple[str, Any]]:
    calls = root.graph.find_nodes(op="call_module")
    return [(node.target, root.get_submodule(node.target)) for node in calls]


def holds_tensor(node: Any) -> bool:
    return any(map(torch.is_tensor, pytree.tree_leaves(node.meta.get("example_value"))))


def is_operation(node: Any) -> bool:
    """Rather than arithmetic on sizes, or the choice of one of an operator's results."""
    if node.target is operator.getitem:
        source = node.args[0]
        return isinstance(source, fx.Node) and torch.is_tensor(source.meta.get("example_value"))
    asks_for_size = operator_of(node) in ("size", "sym_size", "stride", "numel", "sym_numel")
    return not asks_for_size and any(map(holds_tensor, [node, *node.all_input_nodes]))


def against_list(operators: set[str]) -> Objection:
    return lambda node: "" if operator_of(node) in operators else _unsupported(node)


def stated_by(backend: Any, module: Any) -> Objection | None:
    """A backend's `supports(node)`, or its `operator_support` of torch.fx's kind."""
    if hasattr(backend, "supports"):
        return lambda node: "" if backend.supports(node) else _unsupported(node)
    if hasattr(backend, "operator_support"):
        submodules, support = dict(module.named_modules()), backend.operator_support
        return lambda x: "" if support.is_node_supported(submodules, x) else _unsupported(x)
    return None


def by_asking(backend: Any, module: Any) -> Objection:
    """Hands each node to the backend as a graph of its own, and sees whether it declines."""

    def objection(node: Any) -> str:
        graph = fx.Graph()
        inputs = {x: graph.placeholder(f"input_{x.name}") for x in node.all_input_nodes}
        for source, placeholder in inputs.items():
            placeholder.meta["example_value"] = source.meta.get("example_value")
        graph.output((graph.node_copy(node, inputs.__getitem__),))
        try:
            backend(fx.GraphModule(module, graph), [x.meta.get("example_value") for x in inputs])
        except Exception as error:
            # Any other failure shows when the node is compiled in earnest.
            if is_declining(error):
                return f"the backend declines {operator_of(node)}"
        return ""

    return objection


def is_declining(error: BaseException) -> bool:
    return isinstance(getattr(error, "inner_exception", error), NotImplementedError)


def _unsupported(node: Any) -> str:
    return f"{operator_of(node)} is not supported"
