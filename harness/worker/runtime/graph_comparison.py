"""Runs a graph eagerly and compiled on copies of its inputs."""

import contextlib
import copy
import itertools
from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.backends import activity
from branchsmith.backends.frontends.compile import Call
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker.jobs.messages import Suspicion


def _copies(inputs: tuple[Any, ...]) -> list[Any]:
    """With the same strides, and sharing memory as the originals do."""
    with compat.overrides_off():
        copies: list[Any] = copy.deepcopy(
            [x.detach() if torch.is_tensor(x) else None for x in inputs]
        )
        for index, x in enumerate(inputs):
            if copies[index] is None:
                copies[index] = x
            elif x.requires_grad:
                copies[index].requires_grad_()
                copies[index] = copies[index] if x.is_leaf else copies[index].clone()
    return copies


def _observe(graph: Call, inputs: tuple[Any, ...], gradients: bool) -> tuple[list[Any], list[Any]]:
    """The results and the inputs afterwards, and their gradients."""
    copies = _copies(inputs)
    with torch.random.fork_rng():
        results = list(filter(torch.is_tensor, pytree.tree_leaves(graph(*copies))))
    tensors = [x for x in copies if torch.is_tensor(x)]
    ends, starts = ([x for x in each if x.requires_grad] for each in (results, tensors))
    if not (gradients and ends and starts):
        return results + tensors, []
    weights = [torch.arange(1, x.numel() + 1).reshape(x.shape).to(x) for x in ends]
    found = torch.autograd.grad(ends, starts, weights, allow_unused=True, materialize_grads=True)
    return results + tensors, list(found)


def compare(reference: Call, compiled: Call, inputs: tuple[Any, ...], suspicion: Suspicion) -> str:
    """The aspect in which they differ, if any."""
    try:
        expected, expected_gradients = _observe(reference, inputs, suspicion.gradients)
    except Exception:
        return ""
    try:
        actual, actual_gradients = _observe(compiled, inputs, suspicion.gradients)
    except Exception:
        return "error" if suspicion.errors else ""
    contract = activity.current.contract
    aspects = {"shape": "shape", "dtype": "dtype"}
    if not contract.get("inference_only"):
        aspects["gradient"] = "requires_grad"
    with compat.overrides_off(), contextlib.suppress(Exception):
        for aspect, read in aspects.items():
            if [getattr(x, read) for x in expected] != [getattr(x, read) for x in actual]:
                return aspect
        if not all(map(_is_close, expected, actual)):
            return "value"
        shared, wanted = _sharing(actual), _sharing(expected)
        if shared - wanted or (wanted - shared and not contract.get("returns_copies")):
            return "aliasing"
        if suspicion.strides and [x.stride() for x in expected] != [x.stride() for x in actual]:
            return "strides"
        if not all(map(_is_close, expected_gradients, actual_gradients)):
            return "gradient"
    return ""


def first_wrong_result(reference: Call, compiled: Call, inputs: tuple[Any, ...]) -> int | None:
    """Of graphs that return only tensors. None if one of them writes, which hides the order."""
    with contextlib.suppress(Exception):
        copies = _copies(inputs)
        with torch.random.fork_rng():
            expected = reference(*copies)
        with torch.random.fork_rng():
            actual = compiled(*_copies(inputs))
        with compat.overrides_off():
            if not any(each._version for each in expected):
                return list(map(_is_close, expected, actual)).index(False)
    return None


def _is_close(expected: Any, actual: Any) -> bool:
    """Loose on purpose: a difference is already confirmed, and this only locates it."""
    if not expected.is_floating_point():
        return bool(torch.equal(expected, actual))
    precision = getattr(torch, activity.current.contract.get("precision") or "float64")
    tolerance = min(500 * max(torch.finfo(each).eps for each in (expected.dtype, precision)), 0.03)
    # A later factor may bring out an error in values that are all small.
    size = expected.nan_to_num(0, 0, 0).abs().max().item() if expected.numel() else 0
    least = min(tolerance, size / 2) or tolerance
    return bool(torch.isclose(actual, expected, tolerance, least, equal_nan=True).all())


def _sharing(tensors: list[Any]) -> set[tuple[int, int]]:
    """The pairs of places that have one storage."""
    places: dict[int, list[int]] = {}
    for place, x in enumerate(tensors):
        places.setdefault(x.untyped_storage().data_ptr() if x.numel() else 0, []).append(place)
    return {pair for each in places.values() for pair in itertools.combinations(each, 2)}
