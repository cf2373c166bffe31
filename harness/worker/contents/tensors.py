"""Takes tensors that are not plain strided memory, and NumPy arrays, apart into ones that are."""

import sys
from typing import Any

import torch

Parts = list[tuple[str, str, object]]


def parts_of(tensor: Any, it: str) -> Parts | None:
    """As contents.Member. None if the values cannot be had without running the script's code."""
    if torch.nn.parameter.is_lazy(tensor):
        return []
    common = [".dtype", ".requires_grad", ".layout"]
    if tensor.is_nested and tensor.layout == torch.strided:
        steps = [*common, ".unbind()"]
    elif hasattr(type(tensor), "__tensor_flatten__"):
        names, _ = tensor.__tensor_flatten__()
        # A jagged tensor caches its longest and shortest row when something asks.
        steps = [*common, *(f".{name}" for name in sorted(names) if "seqlen" not in name)]
    elif type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        inner = sorted(name for name, x in vars(tensor).items() if isinstance(x, torch.Tensor))
        if not inner:
            return None
        steps = [*common, *(f".{name}" for name in inner)]
    elif tensor.is_quantized:
        steps = [*common, ".dequantize()"]
    elif tensor.is_mkldnn or (tensor.layout != torch.strided and tensor.numel() <= 1 << 22):
        # Which zeros a sparse tensor stores is not part of its value.
        steps = [*common, ".detach().to_dense()"]
    elif tensor.layout != torch.strided:
        entries = ".detach().to_sparse_coo().coalesce()"
        steps = [*common, ".shape", f"{entries}.indices()", f"{entries}.values()"]
    else:
        return None
    return [(step, it + step, eval(f"tensor{step}", {"tensor": tensor})) for step in steps]


def parts_of_array(array: Any, it: str) -> Parts:
    """A NumPy scalar counts as an array without dimensions, which is how Dynamo returns it."""
    values = sys.modules["numpy"].asarray(array)
    if values.dtype.kind not in "biufc":
        return [(".tolist()", "", values.tolist())]
    # A view lets the values be aligned with eager's.
    can_view = values.flags.writeable and all(stride >= 0 for stride in values.strides)
    tensor = torch.from_numpy(values if can_view else values.copy())
    return [("[...]", f"torch.tensor({it}.copy())", tensor)]
