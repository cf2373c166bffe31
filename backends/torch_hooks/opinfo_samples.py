"""Spells OpInfo's samples of one operator and dtype as Python, values and all.

Importing the database changes torch's settings, so this needs a process of its own.
"""

import contextlib
import functools
import importlib
import itertools
import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import torch
from torch.utils import _pytree as pytree

from branchsmith.backends.torch_hooks import opinfo

Record = dict[str, Any]
Speller = Callable[[list[str], list[str]], str]  # from the arguments and the keywords

_SAMPLES_READ = 40
_FEW_ELEMENTS = 700
_MOST_ELEMENTS = 20000
_WIDEST_RANGE = 2000
_NAMES = {"torch": torch, "F": torch.nn.functional}


@functools.cache
def _database() -> Any:
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    return importlib.import_module("torch.testing._internal.common_methods_invocations")


def operators() -> Iterator[Record]:
    for op in _database().op_db:
        dtypes = op.supported_dtypes("cpu")
        backward = op.supported_backward_dtypes("cpu") & dtypes if op.supports_autograd else ()
        yield {
            "name": op.name,
            "variant": op.variant_test_name,
            "dtypes": sorted(map(opinfo.name_of, dtypes)),
            "gradient_dtypes": sorted(map(opinfo.name_of, backward)),
            "has_in_place": bool(op.inplace_variant) and hasattr(torch.Tensor, f"{op.name}_"),
            "has_out": bool(op.supports_out),
            "has_errors": bool(op.error_inputs_func),
            "is_elementwise": isinstance(
                op, _database().UnaryUfuncInfo | _database().BinaryUfuncInfo
            ),
            "is_delicate": opinfo.is_delicate(op.name),
        }


def samples(number: int, dtype: str) -> list[Record]:
    op = _database().op_db[number]
    given = _first(lambda: op.sample_inputs("cpu", getattr(torch, dtype)))
    if getattr(op, "supports_rhs_python_scalar", False):
        # OpInfo keeps Python's numbers for its longer tests.
        for model in [each for each in given if each.input.dim() > 1 and each.input.numel()][:1]:
            given += [type(model)(model.input, args=(x,), kwargs=model.kwargs) for x in (2.5, -3)]
    small = [each for each in given if _elements(each) <= _FEW_ELEMENTS]
    spelled = []
    for sample in small or sorted(given, key=_elements)[:2]:
        with contextlib.suppress(Exception):
            spelled.append(_spell_valid(op, sample))
    return spelled


def erring_samples(number: int) -> list[Record]:
    op = _database().op_db[number]
    spelled = []
    for error in _first(lambda: op.error_inputs("cpu")):
        for speller in _spellers(op.name):
            with contextlib.suppress(Exception):
                call, tensors = _call_of(speller, error.sample_input)
                if _raises(call, tensors, error.error_type):
                    spelled.append({"call": call, "operands": list(map(_operand_of, tensors))})
                    break
    return spelled


def _first(make: Callable[[], Any]) -> list[Any]:
    """Some of OpInfo's generators fail on the way."""
    torch.manual_seed(0)
    found: list[Any] = []
    with contextlib.suppress(Exception), mock.patch("torch.empty", _filled):
        found.extend(itertools.islice(make(), _SAMPLES_READ))
    return found


def _filled(*args: Any, empty: Any = torch.empty, **kwargs: Any) -> Any:
    """Uninitialised values would make another program in every run."""
    tensor = empty(*args, **kwargs)
    tensor.data.fill_(1)
    return tensor


def _tensors_in(value: Any) -> list[Any]:
    return list(filter(torch.is_tensor, pytree.tree_leaves(value)))


def _elements(sample: Any) -> int:
    return sum(each.numel() for each in _tensors_in([sample.input, sample.args, sample.kwargs]))


def _spellers(name: str) -> list[Speller]:
    """OpInfo holds its operators as callables, and some take their arguments in another order."""
    function = f"torch.{name}".replace("torch.nn.functional", "F")

    def call(callee: str, arguments: list[str]) -> str:
        return f"{callee}({', '.join(arguments)})"

    if name == "__getitem__":
        return [lambda given, _: f"{given[0]}[{given[1]}]"]
    # Its function would take a uint8 input for the condition.
    if name == "where":
        return [lambda given, keywords: call(function, given[1::-1] + given[2:] + keywords)]
    return [
        lambda given, keywords: call(function, given + keywords),
        lambda given, keywords: call(f"{given[0]}.{name}", given[1:] + keywords),
        lambda given, keywords: call(function, given[1::-1] + given[2:] + keywords),
        lambda given, _: f"{given[0]}.{name}",
    ]


def _text_of_rare(value: Any) -> str:
    if isinstance(value, complex):
        return f"complex({opinfo.text_of(value.real, [])}, {opinfo.text_of(value.imag, [])})"
    if isinstance(value, slice | range | torch.layout) or value is Ellipsis:
        return repr(value)
    raise opinfo.Unspellable


def _call_of(speller: Speller, sample: Any) -> tuple[str, list[Any]]:
    tensors: list[Any] = []
    text_of = functools.partial(opinfo.text_of, tensors=tensors, otherwise=_text_of_rare)
    given = [text_of(each) for each in (sample.input, *sample.args)]
    keywords = [
        f"{key}={text_of(value)}"
        for key, value in sample.kwargs.items()
        if key != "device" and not (key == "requires_grad" and not value)
    ]
    return speller(given, keywords), tensors


def _evaluate(call: str, tensors: list[Any]) -> Any:
    names = {f"a{index}": tensor.clone() for index, tensor in enumerate(tensors)}
    return eval(call.replace("$", ""), _NAMES | names)


def _raises(call: str, tensors: list[Any], kind: type[BaseException]) -> bool:
    try:
        _evaluate(call, tensors)
    except kind as error:
        # A backend may well have a kernel that eager lacks.
        return "not implemented for '" not in str(error)
    return False


def _spell_valid(op: Any, sample: Any) -> Record:
    copies = pytree.tree_map_only(
        torch.Tensor, torch.clone, (sample.input, sample.args, sample.kwargs)
    )
    expected = [(x.shape, x.dtype) for x in _tensors_in(op(copies[0], *copies[1], **copies[2]))]
    for speller in _spellers(op.name):
        call, tensors = _call_of(speller, sample)
        state = torch.default_generator.get_state()
        try:
            result = _evaluate(call, tensors)
        except Exception:
            continue
        results = _tensors_in(result)
        if callable(result) or [(x.shape, x.dtype) for x in results] != expected:
            continue
        is_sequence = isinstance(result, tuple | list) and len(result) == len(results) > 0
        in_place = _call_of(_spellers(f"{op.name}_")[1], sample)[0] if tensors else ""
        return {
            "call": call,
            "in_place": in_place if torch.is_tensor(sample.input) else "",
            "operands": list(map(_operand_of, tensors)),
            "results": list(
                map(_type_of, results if is_sequence or torch.is_tensor(result) else [])
            ),
            "is_sequence": is_sequence,
            "is_random": not torch.equal(state, torch.default_generator.get_state()),
        }
    raise opinfo.Unspellable


def _type_of(tensor: Any) -> Record:
    return {"dtype": opinfo.name_of(tensor.dtype), "shape": list(tensor.shape)}


def _operand_of(tensor: Any) -> Record:
    if tensor.layout != torch.strided or tensor.numel() > _MOST_ELEMENTS:
        raise opinfo.Unspellable
    values = (tensor.abs() if tensor.is_complex() else tensor).double()
    values = values[values.isfinite()] * (8 if tensor.is_floating_point() else 1)
    values = values.clamp(-_WIDEST_RANGE, _WIDEST_RANGE)
    low, high = (math.ceil(values.min()), math.floor(values.max())) if values.numel() else (0, 0)
    return {**_type_of(tensor), "low": low, "high": max(low, high), "literal": _literal(tensor)}


def _literal(tensor: Any) -> str:
    if not tensor.numel():
        return f"torch.zeros({list(tensor.shape)}, dtype={tensor.dtype})"
    is_double = tensor.dtype in (torch.float64, torch.complex128)

    def shortened(value: Any) -> Any:
        if isinstance(value, complex):
            return complex(shortened(value.real), shortened(value.imag))
        return float(f"{value:.7g}") if isinstance(value, float) and not is_double else value

    listed = opinfo.text_of(pytree.tree_map(shortened, tensor.tolist()), [], _text_of_rare)
    return f"torch.tensor({listed}, dtype={tensor.dtype})"
