"""Reads torch's OpInfo database, and spells its samples as Python with holes for the tensors."""

import contextlib
import importlib
import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

Record = dict[str, Any]

# The results of these are not defined, or depend on how their operands lie in memory.
_UNDEFINED = re.compile(
    r"^_|\._|empty|as_strided|resize|jiterator|sparse|^ops\.|^item$|^to$|unpool"
)
# These need operands of a special kind, and some never return from a NaN.
_DELICATE = re.compile(
    r"linalg|cholesky|^lu|svd|qr|pinverse|solve|logdet|matrix_exp|pca|fractional"
)
_SAMPLES_READ = 48
_SAMPLES_KEPT = 6
_MOST_ELEMENTS = 2000
_MOST_LISTED = 50
# A sample that calls more operators takes as long to lower as ten programs.
_MOST_CALLS = 80


class Unspellable(Exception):
    pass


class _Operators(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()
        self.called: list[Any] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.called.append(op)
        return op(*args, **kwargs or {})


def entries() -> Iterator[Record]:
    """Importing the database changes torch's settings, so this needs a process of its own."""
    database = importlib.import_module("torch.testing._internal.common_methods_invocations")
    warnings.simplefilter("ignore")
    decomposed = importlib.import_module("torch._inductor.decomposition").select_decomp_table()
    for op in database.op_db:
        dtypes = op.supported_dtypes("cpu")
        dtype = next((each for each in (torch.float32, torch.int64) if each in dtypes), None)
        if dtype and not _UNDEFINED.search(op.name) and (samples := _samples_of(op, dtype)):
            for sample in samples:
                kept = [each for each in sample["lowerings"] if each not in decomposed]
                sample["lowerings"] = sorted({str(each.overloadpacket) for each in kept})
            names = sorted(map(name_of, dtypes))
            yield {"name": op.name, "dtypes": names, "samples": samples}


def is_delicate(name: str) -> bool:
    return bool(_UNDEFINED.search(name) or _DELICATE.search(name)) and not name.startswith("__")


def name_of(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


def _samples_of(op: Any, dtype: Any) -> list[Record]:
    torch.manual_seed(0)
    by_code: dict[str, Record] = {}
    with contextlib.suppress(Exception):
        given = list(itertools.islice(op.sample_inputs("cpu", dtype), _SAMPLES_READ))
        for sample in given:
            with contextlib.suppress(Exception):
                spelled = _spell(op.name, sample)
                known = by_code.setdefault(spelled["code"], spelled)
                if len(spelled["operands"][0]["shape"]) > len(known["operands"][0]["shape"]):
                    by_code[spelled["code"]] = spelled
    samples = list(by_code.values())
    samples = samples[:: math.ceil(len(samples) / _SAMPLES_KEPT) or 1]
    if samples and op.inplace_variant and hasattr(torch.Tensor, f"{op.name}_"):
        with contextlib.suppress(Exception):
            sample = next(each for each in given if each.input.dim() and each.input.numel())
            samples.append(_spell(op.name, sample, in_place=True))
    return samples


def _spell(name: str, sample: Any, in_place: bool = False) -> Record:
    tensors: list[Any] = []
    first, *rest = (text_of(each, tensors) for each in (sample.input, *sample.args))
    rest += [f"{key}={text_of(x, tensors)}" for key, x in sample.kwargs.items() if key != "device"]
    if not tensors[0].numel():
        raise Unspellable
    if in_place:
        call = f"{first}.clone().{name}_({', '.join(rest)})"
    elif "." in name or (hasattr(torch, name) and callable(getattr(torch, name))):
        function = f"torch.{name}".replace("torch.nn.functional", "F")
        call = f"{function}({', '.join([first, *rest])})"
    else:
        call = f"{first}.{name}({', '.join(rest)})"
    operands = [_operand_of(each, bool(_DELICATE.search(name))) for each in tensors]
    with _Operators() as seen:
        code = _assignment(call, tensors)
    if len(seen.called) > _MOST_CALLS:
        raise Unspellable
    return {"code": code, "operands": operands, "lowerings": seen.called}


def _assignment(call: str, tensors: list[Any]) -> str:
    names = {f"a{index}": tensor.clone() for index, tensor in enumerate(tensors)}
    if tensors[0].is_floating_point():
        names["a0"].requires_grad_()
    state = torch.get_rng_state()
    result = eval(call.replace("$", ""), {"torch": torch, "F": torch.nn.functional, **names})
    results = result if isinstance(result, tuple | list) else [result]
    is_plain = all(each.layout == torch.strided for each in results)
    if not is_plain or not results or not torch.equal(state, torch.get_rng_state()):
        raise Unspellable
    with contextlib.suppress(RuntimeError):
        results[0].backward(results[0].detach())
    if isinstance(result, torch.Tensor):
        return f"@r0 = torch.view_as_real({call})" if result.is_complex() else f"@r0 = {call}"
    if len(results) in (2, 3) and hasattr(result, "n_fields"):
        return f"{', '.join(f'@r{index}' for index in range(len(results)))} = {call}"
    return f"@r0 = {call}[-1]"


def text_of(value: Any, tensors: list[Any], otherwise: Callable[[Any], str] | None = None) -> str:
    """Adds each tensor to `tensors`, and leaves a hole for it."""
    if isinstance(value, torch.Tensor):
        tensors.append(value.detach())
        return f"$a{len(tensors) - 1}"
    if isinstance(value, tuple | list):
        items = ", ".join(text_of(each, tensors, otherwise) for each in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", "torch.inf").replace("nan", "torch.nan")
    if value is None or type(value) in (bool, int, float, str, torch.dtype, torch.memory_format):
        return repr(value)
    if otherwise:
        return otherwise(value)
    raise Unspellable


def _operand_of(tensor: Any, is_delicate: bool) -> Record:
    most = _MOST_LISTED if is_delicate else _MOST_ELEMENTS
    if tensor.numel() > most or tensor.is_complex() or not tensor.isfinite().all():
        raise Unspellable
    values = tensor.double() * (8 if tensor.is_floating_point() else 1)
    low, high = (math.ceil(values.min()), math.floor(values.max())) if values.numel() else (0, 0)
    if max(-low, high) > _MOST_ELEMENTS:
        raise Unspellable
    listed = tensor.double().round(decimals=3) if tensor.is_floating_point() else tensor
    return {
        "dtype": name_of(tensor.dtype),
        "shape": list(tensor.shape),
        "low": low,
        "high": max(low, high),
        "literal": f"torch.tensor({listed.tolist()})" if is_delicate and tensor.numel() else "",
    }
