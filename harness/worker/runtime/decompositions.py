"""Writes an operator that has no rule for its bound in terms of others that have one.

Only the bounds of these results are used. The script gets those of the operator itself.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from branchsmith.backends.torch_hooks import operators

Arguments = dict[str, Any]


@dataclass
class Decomposition:
    function: Callable[..., Any]  # takes the operator's own results first
    is_ours: bool

    def under(self, mode: Any, results: list[Tensor]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                with mode:
                    return self.function(results, *args, **kwargs)
            except (RuntimeError, TypeError, ValueError, AssertionError, IndexError):
                return None

        return call


def decomposition(op: Any) -> Decomposition | None:
    if getattr(op, "namespace", "") != "aten" or not hasattr(op, "_schema"):
        return None
    name = op._schema.name.partition("::")[2]
    if name.startswith("_foreach_"):
        return _for_each(name.removeprefix("_foreach_"))
    # Backends have their own formulas for its coordinates, and a rule bounds them all.
    if name in ("grid_sampler_2d", "grid_sampler_3d"):
        return None
    ours = _BY_NAME.get(name)
    if name.startswith("_scaled_dot_product_"):
        ours = _attention_backward if name.endswith("_backward") else _attention
    if ours is None or any(argument.is_out for argument in op._schema.arguments):
        torchs = operators.torchs_decomposition(op)
        if torchs and name in ("native_batch_norm", "cudnn_batch_norm"):
            torchs = functools.partial(_batch_norm, torchs)
        return torchs and Decomposition(lambda _, *args, **kwargs: torchs(*args, **kwargs), False)
    names = [argument.name for argument in op._schema.arguments]

    def by_name(results: list[Tensor], *args: Any, **kwargs: Any) -> Any:
        return ours(results, dict(zip(names, args, strict=False)) | kwargs)

    return Decomposition(by_name, True)


def _for_each(name: str) -> Decomposition | None:
    single = getattr(torch.ops.aten, {"norm": "linalg_vector_norm"}.get(name, name), None)
    if single is None:
        return None

    def each(results: list[Tensor], *args: Any, **kwargs: Any) -> Any:
        if name.startswith("addc") and len(args) == 4:
            values = args[3].tolist() if isinstance(args[3], Tensor) else args[3]
            args, kwargs = args[:3], {"value": values}

        def item(value: Any, index: int) -> Any:
            return value[index] if isinstance(value, list | tuple) else value

        return [
            single(*(item(x, i) for x in args), **{key: item(x, i) for key, x in kwargs.items()})
            for i in range(len(results))
        ]

    return Decomposition(each, True)


def _working(tensor: Tensor) -> Tensor:
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


def _variance_and_mean(results: list[Tensor], given: Arguments) -> list[Tensor]:
    values, dims, keeps = _working(given["self"]), given.get("dim") or None, given.get("keepdim")
    correction = 1 if given.get("correction") is None else given["correction"]
    terms = values.numel() // max(results[0].numel(), 1)
    mean = values.mean(dims, keepdim=True)
    variance = (values - mean).abs().square().sum(dims, bool(keeps)) / max(terms - correction, 0)
    # Kernels update a running mean, which rounds in each step even where the sum would be exact.
    running_mean = (values / 3).mean(dims, keepdim=True) * 3
    # To merge two running means, they subtract one from the other, and one may be of one term.
    if values.numel() > 0:
        largest = values.abs().nan_to_num(math.nan, 0).amax(dims or (), keepdim=True)
        running_mean = running_mean + (largest / 3 * 3 - largest)
    return [variance, running_mean.reshape(variance.shape)]


def _moments(is_root: bool) -> Callable[[list[Tensor], Arguments], list[Tensor]]:
    def moments(results: list[Tensor], given: Arguments) -> list[Tensor]:
        variance, mean = _variance_and_mean(results, given)
        parts = variance.sqrt() if is_root else variance, mean
        return [part.to(result.dtype) for part, result in zip(parts, results, strict=False)]

    return moments


def _batch_norm(torchs: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    values, weight, bias, mean, variance, is_training, *rest = args
    # Kernels scale the mean before they subtract it, which rounds even where the two cancel.
    mean = mean if is_training else _working(mean) / 3 * 3
    return torchs(values, weight, bias, mean, variance, is_training, *rest, **kwargs)


def _dropout(results: list[Tensor], given: Arguments) -> list[Tensor]:
    scale = 1 if given["train"] is False else 0 if given["p"] == 1 else 1 / (1 - given["p"])
    return [given["input"] * results[1] * scale, results[1]]


def _per_query_head(tensor: Tensor, query: Tensor) -> Tensor:
    groups = query.size(-3) // tensor.size(-3)
    return _working(tensor if groups == 1 else tensor.repeat_interleave(groups, -3))


def _scale_of(given: Arguments) -> float:
    scale: float | None = given.get("scale")
    return 1 / math.sqrt(given["query"].size(-1)) if scale is None else scale


def _attention_weights(given: Arguments) -> Tensor:
    if given.get("dropout_p"):
        raise ValueError("the kernel keeps its mask to itself")
    query = given["query"]
    scores = _working(query) @ _per_query_head(given["key"], query).mT * _scale_of(given)
    for bias in (given.get("attn_mask"), given.get("attn_bias")):
        scores = scores if bias is None else scores + bias
    if given.get("is_causal"):
        future = scores.new_ones(scores.shape[-2:], dtype=torch.bool).triu(1)
        scores = scores.masked_fill(future, -math.inf)
    weights: Tensor = torch.ops.aten._safe_softmax(scores, -1)
    # Kernels round the weights before they multiply the values.
    return _working(weights.to(query.dtype))


def _attention(results: list[Tensor], given: Arguments) -> list[Tensor]:
    """The other results serve only the kernel's own backward pass, which is replaced too."""
    output = _attention_weights(given) @ _per_query_head(given["value"], given["query"])
    return [output.to(results[0].dtype), *results[1:]]


def _attention_backward(results: list[Tensor], given: Arguments) -> list[Tensor]:
    query, key, value = given["query"], given["key"], given["value"]
    weights = _attention_weights(given)
    upstream = _working(given.get("grad_out", given.get("grad_out_")))
    of_weights = upstream @ _per_query_head(value, query).mT
    of_rows = (upstream * _working(given["out"])).sum(-1, keepdim=True)
    of_scores = _working((weights * (of_weights - of_rows)).to(query.dtype))

    def per_key_head(gradient: Tensor) -> Tensor:
        is_shared = key.size(-3) != query.size(-3)
        return gradient.unflatten(-3, (key.size(-3), -1)).sum(-3) if is_shared else gradient

    gradients = (
        of_scores @ _per_query_head(key, query) * _scale_of(given),
        per_key_head(of_scores.mT @ _working(query) * _scale_of(given)),
        per_key_head(weights.mT @ upstream),
        of_scores,
    )
    return [part.to(result.dtype) for part, result in zip(gradients, results, strict=False)]


_BY_NAME: dict[str, Callable[[list[Tensor], Arguments], list[Tensor]]] = {
    "var": _moments(is_root=False),
    "var_mean": _moments(is_root=False),
    "std": _moments(is_root=True),
    "std_mean": _moments(is_root=True),
    "native_dropout": _dropout,
}
