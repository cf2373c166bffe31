"""What a captured graph has that a backend could get wrong whatever the operator.

harness/fuzz/witnesses.cc has the plainest program with each of these traits.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.backends.graphs import fx_nodes

_MOST_ELEMENTS_OF_SMALL = 12
_MOST_OPERATIONS_OF_SHORT = 3
_WRITING_OPERATORS = ("setitem", "iand", "ior", "ixor", "ifloordiv", "imod", "ilshift", "irshift")
_FAMILIES = {
    "a reduction": "all amax amin any argmax argmin count_nonzero logsumexp max mean min nanmean "
    "nansum norm prod std sum var vector_norm",
    "a comparison": "eq ge gt le lt ne greater greater_equal less less_equal not_equal",
    "a matrix product": "addmm addmv baddbmm bmm dot einsum linear matmul mm mv",
}


def traits_of(module: Any) -> list[str]:
    operations = list(filter(fx_nodes.is_operation, fx_nodes.calls_of(module)))
    given = _inputs_of(module)
    inputs = list(filter(torch.is_tensor, given))
    results = _tensors_of(module.graph.find_nodes(op="output")[0].all_input_nodes)
    tensors = inputs + _tensors_of(operations)
    dtypes = {each.dtype for each in tensors}
    storages = [each.untyped_storage()._cdata for each in inputs if each.layout == torch.strided]
    shapes = [_shape_of(each) for each in tensors]
    has = {
        "a write to an input": any(map(_is_written, inputs)),
        "a write in place": any(map(_is_written, tensors)),
        "a view among the results": any(each._is_view() for each in results),
        "a view": any(each._is_view() for each in tensors[len(inputs) :]),
        "a dynamic size": any(isinstance(each, torch.SymInt) for each in given),
        "a gradient": any(each.requires_grad for each in results),
        "an input that is not contiguous": not all(map(_is_plainly_laid_out, inputs)),
        "inputs that share memory": len(set(storages)) < len(storages),
        "several inputs": len(inputs) > 1,
        "several results": len(results) > 1,
        "a long graph": len(operations) > _MOST_OPERATIONS_OF_SHORT,
        "mixed dtypes": len(dtypes) > 1,
        "half precision": not dtypes.isdisjoint((torch.float16, torch.bfloat16)),
        "float64": torch.float64 in dtypes,
        "bools": torch.bool in dtypes,
        "integers": any(
            not (x.is_floating_point or x.is_complex or x is torch.bool) for x in dtypes
        ),
        "a tensor without dimensions": () in shapes,
        "a tensor without elements": any(0 in shape for shape in shapes),
        "a dimension of size one": any(1 in shape for shape in shapes),
        "more than two dimensions": any(len(shape) > 2 for shape in shapes),
        "a large tensor": any(torch.Size(x).numel() > _MOST_ELEMENTS_OF_SMALL for x in shapes),
    }
    traits = {trait for trait, is_there in has.items() if is_there}
    return sorted(traits.union(*map(_traits_of_operation, operations)))


def written_inputs(module: Any) -> list[int]:
    # Making a fake tensor may count as a write too.
    if not any(map(_may_write, fx_nodes.calls_of(module))):
        return []
    given = _inputs_of(module)
    return [
        place for place, each in enumerate(given) if torch.is_tensor(each) and _is_written(each)
    ]


def _traits_of_operation(node: Any) -> set[str]:
    name = fx_nodes.operator_of(node)
    numbers = [x for x in pytree.tree_leaves((node.args, node.kwargs)) if type(x) in (int, float)]
    has = {
        "a keyword": bool(node.kwargs),
        "a Python number": bool(numbers),
        "a negative dimension": any(type(x) is int and x < 0 for x in numbers),
        "broadcasting": len(set(map(_shape_of, _tensors_of(node.all_input_nodes)))) > 1,
        **{f"the keyword {keyword}": True for keyword in node.kwargs},
        **{family: name in members.split() for family, members in _FAMILIES.items()},
    }
    return {trait for trait, is_there in has.items() if is_there}


def _inputs_of(module: Any) -> list[Any]:
    return [node.meta.get("example_value") for node in module.graph.find_nodes(op="placeholder")]


def _tensors_of(nodes: Sequence[Any]) -> list[Any]:
    values = pytree.tree_leaves([node.meta.get("example_value") for node in nodes])
    return list(filter(torch.is_tensor, values))


def _shape_of(tensor: Any) -> tuple[int, ...]:
    return () if tensor.is_nested else tuple(map(_plain, tensor.shape))


def _plain(size: Any) -> int:
    """To compare a symbolic size would add a guard."""
    return size if isinstance(size, int) else getattr(size.node, "hint", None) or 2


def _may_write(node: Any) -> bool:
    name = fx_nodes.operator_of(node)
    is_in_place = name.endswith("_") or name in _WRITING_OPERATORS
    return is_in_place or bool(node.kwargs.keys() & {"out", "inplace"})


def _is_written(tensor: Any) -> bool:
    return not tensor.is_inference() and tensor._version > 0


def _is_plainly_laid_out(tensor: Any) -> bool:
    if tensor.layout != torch.strided or tensor.is_nested:
        return True
    plain = torch.empty(_shape_of(tensor), device="meta").stride()
    return tuple(map(_plain, tensor.stride())) == plain and not _plain(tensor.storage_offset())
