"""Where Triton's interpreter, which is NumPy, computes something else than a compiled kernel."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
import triton.language as tl
from triton.language.extra import libdevice
from triton.runtime import interpreter
from triton.runtime.interpreter import TensorHandle

_builder = interpreter.interpreter_builder

# NumPy has none of these, so the interpreter holds their bits as integers.
_STORED_AS_BITS = {
    tl.bfloat16: torch.bfloat16,
    tl.float8e5: torch.float8_e5m2,
    tl.float8e4nv: torch.float8_e4m3fn,
}
_SAME_IN_TORCH = """acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh erf erfc erfinv
exp exp2 expm1 floor fmod hypot isinf isnan lgamma log log10 log1p log2 nextafter rsqrt sin sinh
sqrt tan tanh trunc""".split()  # noqa: SIM905
_LIBDEVICE: dict[str, Callable[..., Any]] = {
    **{name: getattr(torch, name) for name in _SAME_IN_TORCH},
    "cyl_bessel_i0": torch.special.i0,
    "cyl_bessel_i1": torch.special.i1,
    "div_rn": torch.div,
    "erfcx": torch.special.erfcx,
    "fma": lambda x, y, z: (x.double() * y + z).to(x.dtype),
    "ilogb": lambda x: torch.frexp(x).exponent - 1,
    "j0": torch.special.bessel_j0,
    "j1": torch.special.bessel_j1,
    "ldexp": lambda x, n: (x.double() * 2.0 ** n.double()).to(x.dtype),
    "llrint": lambda x: x.round().long(),
    "mul_rn": torch.mul,
    "nearbyint": torch.round,
    "pow": lambda x, y: x.pow(y).to(x.dtype),
    "signbit": lambda x: x.signbit().int(),
    "y0": torch.special.bessel_y0,
    "y1": torch.special.bessel_y1,
}
_RESULT_TYPES = {
    torch.bool: tl.int1,
    torch.int32: tl.int32,
    torch.int64: tl.int64,
    torch.float32: tl.float32,
    torch.float64: tl.float64,
}


def correct(scope: Any) -> None:
    """Patches the interpreter to compute as a GPU does, until `scope` is restored."""
    for name, function in _LIBDEVICE.items():
        scope.set_attr(libdevice, name, functools.partial(_call_libdevice, function))
    scope.set_attr(_builder, "cast_impl", _cast)
    scope.set_attr(_builder, "create_fp_to_fp", lambda source, to, rounding: _cast(source, to))
    scope.set_attr(
        _builder, "get_bf16", lambda x: _narrowed(np.array([x], np.float32), tl.bfloat16)
    )
    scope.set_attr(_builder, "unary_op", lambda x, op: _narrowed(op(_widened(x)), x.dtype.scalar))
    scope.set_attr(_builder, "binary_op", _binary)
    scope.set_attr(_builder, "create_fma", _fma)
    scope.set_attr(interpreter.ReduceOps, "generic_reduce", _reduce)
    scope.set_attr(interpreter.ScanOps, "generic_scan", _scan)


def _widened(value: Any) -> Any:
    kind = _STORED_AS_BITS.get(value.dtype.scalar)
    return torch.from_numpy(np.array(value.data)).view(kind).float().numpy() if kind else value.data


def _narrowed(data: Any, dtype: Any) -> Any:
    stored = interpreter._get_np_dtype(dtype)
    if kind := _STORED_AS_BITS.get(dtype):
        bits = torch.int16 if kind.itemsize == 2 else torch.uint8
        data = torch.from_numpy(np.array(data, np.float64)).to(kind).view(bits).numpy()
        return TensorHandle(data.view(stored), dtype)
    return TensorHandle(data.astype(stored, copy=False), dtype)


def _cast(source: Any, to: Any) -> Any:
    return _narrowed(_widened(source), to.scalar)


def _binary(left: Any, right: Any, op: Any) -> Any:
    # One bit wraps around, where NumPy's bool saturates.
    if left.data.dtype == bool and op in (np.add, np.subtract):
        op = np.not_equal
    data = op(_widened(left), _widened(right))
    return _narrowed(data, tl.int1 if data.dtype == bool else left.dtype.scalar)


def _fma(x: Any, y: Any, z: Any) -> Any:
    return _narrowed(_widened(x).astype(np.longdouble) * _widened(y) + _widened(z), z.dtype.scalar)


def _call_libdevice(function: Any, *arguments: Any) -> Any:
    tensors = [interpreter.interpreter_semantic.to_tensor(x) for x in arguments]
    result = function(*(torch.from_numpy(np.array(_widened(x.handle))) for x in tensors))
    dtype = _RESULT_TYPES[result.dtype]
    is_block = any(x.type.is_block() for x in tensors)
    kind = tl.block_type(dtype, list(result.shape)) if is_block else dtype
    return tl.tensor(TensorHandle(result.numpy(), dtype), kind)


def _combined(operation: Any, dtypes: list[Any], left: list[Any], right: list[Any]) -> list[Any]:
    operands = map(operation.to_tensor, left + right, dtypes * 2)
    results = operation.combine_fn(*operands)
    results = results if isinstance(results, tuple | tl.tuple) else [results]
    return [np.broadcast_to(x.handle.data, left[0].shape) for x in results]


def _reduce(operation: Any, tensors: Any) -> list[Any]:
    """By halves, as a GPU does. The interpreter goes element by element, which takes minutes."""
    dtypes, rank = [x.dtype for x in tensors], tensors[0].handle.data.ndim
    is_total = operation.axis is None
    axis = 0 if is_total else operation.axis
    arrays = [x.handle.data.ravel() if is_total else x.handle.data for x in tensors]
    while arrays[0].shape[axis] > 1:
        halves = [np.split(x, 2, axis) for x in arrays]
        arrays = _combined(operation, dtypes, [x[0] for x in halves], [x[1] for x in halves])
    if not operation.keep_dims:
        arrays = [x.squeeze(axis) for x in arrays]
    elif is_total:
        arrays = [x.reshape([1] * rank) for x in arrays]
    return list(map(operation.to_tensor, arrays, dtypes))


def _scan(operation: Any, tensors: Any) -> list[Any]:
    """Each round combines every element with the one twice as far before it."""
    dtypes = [x.dtype for x in tensors]
    arrays = [np.moveaxis(x.handle.data, operation.axis, 0).copy() for x in tensors]
    size = len(arrays[0])
    for distance in (1 << power for power in range((size - 1).bit_length())):
        # A block's sizes are powers of two, so the first elements go along and are dropped.
        earlier = [np.roll(x, distance, 0) for x in arrays]
        for array, new in zip(arrays, _combined(operation, dtypes, earlier, arrays), strict=True):
            array[distance:] = new[distance:]
    return [
        operation.to_tensor(np.moveaxis(array, 0, operation.axis), dtype)
        for array, dtype in zip(arrays, dtypes, strict=True)
    ]
