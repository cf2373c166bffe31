"""Backends that run Dynamo's graph eagerly except for one fault each, or two in the pairs."""

import operator

import torch
from torch.utils._pytree import tree_leaves


class _Runner(torch.fx.Interpreter):
    """Send every call through `fault(name, op, args, kwargs)`, which returns its result."""

    def __init__(self, graph_module, fault):
        super().__init__(graph_module)
        self.extra_traceback = False
        self.fault = fault

    def call_function(self, target, args, kwargs):
        return self.fault(getattr(target, "__name__", ""), target, args, kwargs)

    def call_method(self, target, args, kwargs):
        def op(obj, /, *rest, **options):
            return getattr(obj, target)(*rest, **options)

        return self.fault(target, op, args, kwargs)


def _with_calls(graph_module, fault):
    return lambda *inputs: _Runner(graph_module, fault).run(*inputs)


def _with_operator(graph_module, names, replacement):
    """Use `replacement(op, *args, **kwargs)` for the named operators on tensors."""

    def fault(name, op, args, kwargs):
        if name in names.split() and any(map(torch.is_tensor, args)):
            return replacement(op, *args, **kwargs)
        return op(*args, **kwargs)

    return _with_calls(graph_module, fault)


def _without(kwargs, key):
    return {k: v for k, v in kwargs.items() if k != key}


def _strided(value):
    """Whether this is a dense tensor with storage, which those inside torch.func lack."""
    dense = torch.is_tensor(value) and value.layout == torch.strided
    return dense and not torch._C._functorch.is_functorch_wrapped_tensor(value)


def _shares_memory(a, b):
    return _strided(a) and _strided(b) and a.untyped_storage() is b.untyped_storage()


def _with_new_values(graph_module, change):
    """Apply `change` in place, unseen by autograd, to each result that has its own memory."""

    def fault(name, op, args, kwargs):
        result = op(*args, **kwargs)
        if torch._C._are_functorch_transforms_active() or name.startswith("_"):
            return result
        operands = tree_leaves((args, kwargs))
        for y in filter(_strided, tree_leaves(result)):
            if 0 not in y.stride() and not any(_shares_memory(x, y) for x in operands):
                change(y.data)
        return result

    return _with_calls(graph_module, fault)


def remainder_truncates(graph_module, example_inputs):
    """remainder and % take the sign of the dividend, as fmod does."""

    def replacement(op, *args, **kwargs):
        if torch.is_tensor(args[0]):
            op = torch.fmod
        return op(*args, **kwargs)

    return _with_operator(graph_module, "remainder mod", replacement)


def variance_biased(graph_module, example_inputs):
    """var and std default to correction=0 instead of 1."""

    def replacement(op, *args, **kwargs):
        positional = any(isinstance(a, bool) for a in args)
        if not positional and not {"correction", "unbiased"} & kwargs.keys():
            kwargs["correction"] = 0
        return op(*args, **kwargs)

    return _with_operator(graph_module, "var std var_mean std_mean", replacement)


def leaky_relu_slope(graph_module, example_inputs):
    """leaky_relu takes a slope of 0.01, its default, to be 0.1."""

    def replacement(op, x, negative_slope=0.01, *rest, **kwargs):
        return op(x, 0.1 if negative_slope == 0.01 else negative_slope, *rest, **kwargs)

    return _with_operator(graph_module, "leaky_relu leaky_relu_", replacement)


def scalar_minus_swapped(graph_module, example_inputs):
    """A number minus a tensor is computed as the tensor minus the number."""

    def replacement(op, *args, **kwargs):
        if op is operator.sub and not torch.is_tensor(args[0]):
            args = args[::-1]
        return op(*args, **kwargs)

    return _with_operator(graph_module, "sub", replacement)


def clamp_drops_max(graph_module, example_inputs):
    """clamp ignores its upper bound when it also has a lower one."""
    return _with_operator(graph_module, _CLAMPS, _clamp_below)


_CLAMPS = "clamp clamp_ clip clip_"


def _clamp_below(op, x, *bounds, **kwargs):
    kwargs.update(zip(("min", "max"), bounds, strict=False))
    return op(x, **(kwargs if kwargs.get("min") is None else _without(kwargs, "max")))


def arg_extreme_int32(graph_module, example_inputs):
    """argmax and argmin return int32 instead of int64."""

    def replacement(op, *args, **kwargs):
        return op(*args, **kwargs).to(torch.int32)

    return _with_operator(graph_module, "argmax argmin", replacement)


def triangle_ignores_diagonal(graph_module, example_inputs):
    """tril and triu ignore their diagonal argument."""

    def replacement(op, x, diagonal=0, **kwargs):
        return op(x, **kwargs)

    return _with_operator(graph_module, "tril tril_ triu triu_", replacement)


def softmax_last_dim(graph_module, example_inputs):
    """softmax and log_softmax always normalise the last dimension."""

    def replacement(op, x, dim=None, *rest, **kwargs):
        return op(x, -1, *rest, **kwargs)

    return _with_operator(graph_module, "softmax log_softmax", replacement)


def cumsum_exclusive(graph_module, example_inputs):
    """cumsum leaves the current element out of each running total."""

    def replacement(op, x, *args, **kwargs):
        total = op(x, *args, **kwargs)
        return total.sub_(x.to(total.dtype))

    return _with_operator(graph_module, "cumsum", replacement)


def floor_truncates(graph_module, example_inputs):
    """floor rounds towards zero."""

    def replacement(op, *args, **kwargs):
        return torch.trunc(*args, **kwargs)

    return _with_operator(graph_module, "floor", replacement)


def keepdim_ignored(graph_module, example_inputs):
    """Every operator ignores the keyword keepdim."""

    def fault(name, op, args, kwargs):
        return op(*args, **_without(kwargs, "keepdim"))

    return _with_calls(graph_module, fault)


def input_writes_lost(graph_module, example_inputs):
    """Writes to inputs are undone when the graph returns."""
    return _undo_writes(graph_module)


def _undo_writes(run):
    def compiled(*inputs):
        tensors = [x for x in inputs if _strided(x) and not x.is_inference()]
        saved = [(x.data, x, x._version, x.detach().clone()) for x in tensors]
        outputs = run(*inputs)
        for data, x, version, before in saved:
            if x._version != version:
                outputs = [y.clone() if _shares_memory(x, y) else y for y in outputs]
                # An expanded input repeats its elements, so write each of them once.
                once = tuple(slice(None if step else 1) for step in data.stride())
                data[once] = before[once]
        return outputs

    return compiled


def views_materialised(graph_module, example_inputs):
    """A result that is a view of an input or of an earlier result comes back as a copy."""
    return _copy_views(graph_module)


def _copy_views(run):
    def compiled(*inputs):
        outputs = []
        for y in run(*inputs):
            known = (*inputs, *outputs)
            view = any(_shares_memory(x, y) for x in known) and all(x is not y for x in known)
            outputs.append(y.clone() if view else y)
        return outputs

    return compiled


def sizes_frozen(graph_module, example_inputs):
    """Symbolic integer inputs keep the values that they had in the first call."""
    symbolic = {i for i, x in enumerate(example_inputs) if isinstance(x, torch.SymInt)}
    first = {}

    def compiled(*inputs):
        stale = [first.setdefault(i, x) if i in symbolic else x for i, x in enumerate(inputs)]
        return graph_module(*stale)

    return compiled


_BINARY = "add sub mul div truediv true_divide pow maximum minimum atan2 hypot where lerp"


def broadcast_gradient_averaged(graph_module, example_inputs):
    """The gradient of a broadcast operand is averaged over its copies instead of summed."""

    def replacement(op, *args, **kwargs):
        size = torch.broadcast_shapes(*(x.shape for x in args if torch.is_tensor(x))).numel()

        def averaged(x):
            if torch.is_grad_enabled() and x.requires_grad and 0 < x.numel() < size:
                share = x.numel() / size
                x = x.clone()
                x.register_hook(lambda grad: None if grad is None else grad * share)
            return x

        return op(*(averaged(x) if torch.is_tensor(x) else x for x in args), **kwargs)

    return _with_operator(graph_module, _BINARY, replacement)


def double_as_single(graph_module, example_inputs):
    """Newly computed float64 values have only the precision and range of float32."""

    def change(y):
        if y.dtype == torch.float64:
            y.copy_(y.float())

    return _with_new_values(graph_module, change)


def strides_ignored(graph_module, example_inputs):
    """Non-contiguous inputs are read as if they were contiguous."""

    def misread(x):
        if not _strided(x) or x.is_contiguous():
            return x
        room = x.untyped_storage().nbytes() // x.element_size() - x.storage_offset()
        return x.as_strided((x.numel(),), (1,)).view(x.shape) if x.numel() <= room else x

    return lambda *inputs: graph_module(*map(misread, inputs))


def scalars_take_tensor_dtype(graph_module, example_inputs):
    """A Python float that meets an integer tensor is cast to an integer instead of promoting."""
    names = f"{_BINARY} floordiv floor_divide mod remainder fmod eq ne lt le gt ge"

    def replacement(op, *args, **kwargs):
        tensors = [x for x in args if torch.is_tensor(x) and x.dtype != torch.bool]
        if tensors and not any(x.is_floating_point() or x.is_complex() for x in tensors):
            args = [int(x) if isinstance(x, float) and abs(x) < 2**31 else x for x in args]
        return op(*args, **kwargs)

    return _with_operator(graph_module, names, replacement)


def outputs_reversed(graph_module, example_inputs):
    """Results of equal shape and dtype come back in the reverse of their proper order."""

    def compiled(*inputs):
        outputs = graph_module(*inputs)
        keys = [(y.shape, y.dtype) if torch.is_tensor(y) else i for i, y in enumerate(outputs)]
        pools = {}
        for key, y in zip(keys, outputs, strict=True):
            pools.setdefault(key, []).append(y)
        return [pools[key].pop() for key in keys]

    return compiled


def nan_assumed_absent(graph_module, example_inputs):
    """Every NaN that an operator computes or propagates becomes zero."""

    def change(y):
        if y.is_floating_point():
            y.masked_fill_(y.isnan(), 0)

    return _with_new_values(graph_module, change)


def softmax_and_writes(graph_module, example_inputs):
    """softmax always normalises the last dimension, and writes to inputs are undone."""
    return _undo_writes(softmax_last_dim(graph_module, example_inputs))


def keepdim_and_views(graph_module, example_inputs):
    """The keyword keepdim is ignored, and results that are views come back as copies."""
    return _copy_views(keepdim_ignored(graph_module, example_inputs))


def clamp_and_arg_extreme(graph_module, example_inputs):
    """clamp ignores its upper bound beside a lower one, and argmax and argmin return int32."""

    def fault(name, op, args, kwargs):
        if name in _CLAMPS.split() and args and torch.is_tensor(args[0]):
            return _clamp_below(op, *args, **kwargs)
        result = op(*args, **kwargs)
        return result.to(torch.int32) if name in ("argmax", "argmin") else result

    return _with_calls(graph_module, fault)


NARROW = [
    "remainder_truncates",
    "variance_biased",
    "leaky_relu_slope",
    "scalar_minus_swapped",
    "clamp_drops_max",
    "arg_extreme_int32",
    "triangle_ignores_diagonal",
    "softmax_last_dim",
    "cumsum_exclusive",
    "floor_truncates",
]
BROAD = [
    "keepdim_ignored",
    "input_writes_lost",
    "views_materialised",
    "sizes_frozen",
    "broadcast_gradient_averaged",
    "double_as_single",
    "strides_ignored",
    "scalars_take_tensor_dtype",
    "outputs_reversed",
    "nan_assumed_absent",
]
PAIRS = {
    "softmax_and_writes": ("softmax_last_dim", "input_writes_lost"),
    "keepdim_and_views": ("keepdim_ignored", "views_materialised"),
    "clamp_and_arg_extreme": ("clamp_drops_max", "arg_extreme_int32"),
}
