"""What the nodes of a captured graph are."""

import copy
import operator
from typing import Any

import torch
from torch import fx
from torch.utils import _pytree as pytree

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


def _example_of(node: Any) -> Any:
    """Dynamo keeps it under the first name, and export under the second."""
    return node.meta.get("example_value", node.meta.get("val"))


def dtypes_of(node: Any) -> list[str]:
    """Of its operands, and then of its results."""
    values = [_example_of(each) for each in (*node.all_input_nodes, node)]
    tensors = filter(torch.is_tensor, pytree.tree_leaves(values))
    return [str(each.dtype).removeprefix("torch.") for each in tensors]


def typed_operators(module: Any) -> set[str]:
    """Such as "add float32", with the dtype of each operator's first tensor."""
    found: set[str] = set()
    for node in filter(is_operation, calls_of(module)):
        found.update(f"{operator_of(node)} {dtype}" for dtype in dtypes_of(node)[:1])
    return found


def copied(module: Any) -> Any:
    """A copy whose graph can be edited. Parameters and submodules are shared."""
    return fx.GraphModule(module, copy.deepcopy(module.graph))


def calls_of(module: Any) -> list[Any]:
    return [node for node in module.graph.nodes if node.op.startswith("call")]


def submodules(root: Any) -> list[tuple[str, Any]]:
    calls = root.graph.find_nodes(op="call_module")
    return [(node.target, root.get_submodule(node.target)) for node in calls]


def holds_tensor(node: Any) -> bool:
    return any(map(torch.is_tensor, pytree.tree_leaves(_example_of(node))))


def is_operation(node: Any) -> bool:
    """Whether it computes on tensors. `x.size(0) + 1` and `results[0]` do not."""
    if node.target is operator.getitem:
        source = node.args[0]
        return isinstance(source, fx.Node) and torch.is_tensor(_example_of(source))
    asks_for_size = operator_of(node) in ("size", "sym_size", "stride", "numel", "sym_numel")
    return not asks_for_size and any(map(holds_tensor, [node, *node.all_input_nodes]))
