"""Takes tensors that are not plain strided memory, and NumPy arrays, apart into ones that are."""

import sys
from typing import Any

import torch

from branchsmith.worker._native import Kind
from branchsmith.worker.contents.base import IT, Contents, Member, skipped


def read_tensor(tensor: Any) -> Contents:
    steps = _steps_to_parts(tensor)
    if steps is None:
        return skipped(tensor, f"the values of this kind of {type(tensor).__name__} are hidden")
    members = [(step, IT + step, eval(f"tensor{step}", {"tensor": tensor})) for step in steps]
    return Contents(Kind.TUPLE, type(tensor).__name__, members=members, stand_ins=True)


def _steps_to_parts(tensor: Any) -> list[str] | None:
    """Such as ".dequantize()". None if the values cannot be read without running user code."""
    if torch.nn.parameter.is_lazy(tensor):
        return []
    common = [".dtype", ".requires_grad", ".layout"]
    if tensor.is_nested and tensor.layout == torch.strided:
        return [*common, ".unbind()"]
    if hasattr(type(tensor), "__tensor_flatten__"):
        names, _ = tensor.__tensor_flatten__()
        # A jagged tensor caches its longest and shortest row when something asks.
        return [*common, *(f".{name}" for name in sorted(names) if "seqlen" not in name)]
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        inner = sorted(name for name, x in vars(tensor).items() if isinstance(x, torch.Tensor))
        return [*common, *(f".{name}" for name in inner)] if inner else None
    if tensor.is_quantized:
        return [*common, ".dequantize()"]
    if tensor.is_mkldnn or (tensor.layout != torch.strided and tensor.numel() <= 1 << 22):
        # Which zeros a sparse tensor stores is not part of its value.
        return [*common, ".detach().to_dense()"]
    if tensor.layout != torch.strided:
        entries = ".detach().to_sparse_coo().coalesce()"
        return [*common, ".shape", f"{entries}.indices()", f"{entries}.values()"]
    return None


def read_array(array: Any) -> Contents:
    """A NumPy scalar counts as an array without dimensions, which is how Dynamo returns it."""
    values = sys.modules["numpy"].asarray(array)
    if values.dtype.kind not in "biufc":
        member: Member = (".tolist()", "", values.tolist())
    else:
        # A view lets the values be aligned with eager's.
        can_view = values.flags.writeable and all(stride >= 0 for stride in values.strides)
        tensor = torch.from_numpy(values if can_view else values.copy())
        member = ("[...]", f"torch.tensor({IT}.copy())", tensor)
    return Contents(Kind.TUPLE, "ndarray", members=[member], stand_ins=True)
