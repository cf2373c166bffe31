"""Deliberately faulty torch.compile backends for measuring a fuzzer."""

import operator

import torch
from torch.autograd import forward_ad
from torch.fx import GraphModule, Interpreter, Node

NARROW = [
    "softmax_wrong_axis",
    "variance_default_biased",
    "cumsum_exclusive",
    "remainder_truncates",
    "clamp_drops_upper",
    "integer_sum_not_widened",
    "triangle_off_by_one",
    "floor_toward_zero",
    "argmin_as_argmax",
    "scalar_minus_tensor_swapped",
]
BROAD = [
    "input_offset_dropped",
    "mixed_layouts_misread",
    "output_views_copied",
    "strided_writes_lost",
    "doubles_stored_as_floats",
    "runtime_scalars_frozen",
    "output_buffers_reused",
    "broadcast_gradient_averaged",
    "vector_tail_skipped",
    "float_literals_shortened",
]
PAIRS = [
    "cumsum_and_output_views",
    "sigmoid_and_strided_writes",
    "where_and_shared_gradient",
]

_ARITHMETIC = {"add", "sub", "mul", "div", "truediv"}
_BINARY = _ARITHMETIC | {"maximum", "minimum", "pow", "atan2", "remainder", "mod", "fmod"}
_COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}
_UNARY = {
    "abs", "neg", "exp", "expm1", "log", "log1p", "sqrt", "rsqrt", "sin", "cos", "tanh", "erf",
    "sigmoid", "relu", "gelu", "silu", "square", "reciprocal", "clamp", "floor", "ceil",
}  # fmt: skip
_POINTWISE = _BINARY | _COMPARISONS | _UNARY | {"where"}
_COMPUTE = _POINTWISE | {
    "sum", "mean", "prod", "var", "std", "amax", "amin", "cumsum", "softmax", "log_softmax",
    "matmul", "mm", "bmm", "linear",
}  # fmt: skip
_WRITES = {f"{name}_" for name in _POINTWISE | {"copy", "fill", "zero", "masked_fill"}} | {
    "setitem", "iadd", "isub", "imul", "itruediv",
}  # fmt: skip
_NAMESPACES = (torch, torch.Tensor, torch.nn.functional, operator)


def _plain(value):
    """Whether this is an ordinary dense tensor, outside any function transform."""
    return (
        type(value) in (torch.Tensor, torch.nn.Parameter)
        and forward_ad._current_level < 0
        and torch._C._functorch.peek_interpreter_stack() is None
        and not torch._C._functorch.is_functorch_wrapped_tensor(value)
        and not torch._is_functional_tensor(value)
        and value.layout == torch.strided
        and not (value.is_nested or value.is_quantized or value.is_meta)
        and not (value.is_conj() or value.is_neg() or value._is_zerotensor())
    )


def _real(value):
    return _plain(value) and value.dtype in (
        torch.float16,
        torch.bfloat16,
        torch.float32,
        torch.float64,
    )


def _storage(tensor):
    return tensor.untyped_storage()._cdata


def _name(node):
    """The public name of the operator that a node calls, or an empty string."""
    if not isinstance(node, Node):
        return ""
    if node.op == "call_method":
        return node.target
    if node.op == "call_function":
        name = getattr(node.target, "__name__", "")
        if any(getattr(space, name, None) is node.target for space in _NAMESPACES):
            return name
    return ""


def _may_write(module):
    """Whether any graph in the module may change a tensor in place."""
    for part in module.modules():
        if not isinstance(part, GraphModule):
            return True
        for node in part.graph.nodes:
            if node.op not in ("call_function", "call_method"):
                continue
            name = node.target if node.op == "call_method" else getattr(node.target, "__name__", "")
            name = name.split(".")[0]
            augmented = name.startswith("i") and hasattr(operator, f"__{name[1:]}__")
            if augmented or name.endswith("_") or name in _WRITES:
                return True
            if "out" in node.kwargs or node.kwargs.get("inplace"):
                return True
    return False


class _Exact(Interpreter):
    """Runs a graph eagerly; subclasses plant a fault in the operators named by `ops`."""

    ops = frozenset()

    def __init__(self, module, state):
        super().__init__(module)
        self.extra_traceback = False
        self.state = state  # shared by all calls of one compiled graph
        self.node = None

    def run_node(self, node):
        self.node = node
        name = _name(node)
        for cls in type(self).__mro__:
            if name in vars(cls).get("ops", ()):
                args, kwargs = self.fetch_args_kwargs_from_env(node)
                if self.eligible(node, args, kwargs):
                    return cls.fault(self, *args, **kwargs)
        return super().run_node(node)

    @staticmethod
    def eligible(node, args, kwargs):
        tensors = [v for v in (*args, *kwargs.values()) if isinstance(v, torch.Tensor)]
        if not args or not tensors or not all(map(_plain, tensors)):
            return False
        if node.op == "call_method" and not _plain(args[0]):
            return False
        inplace = kwargs.get("inplace") or (_name(node) in ("relu", "silu") and any(args[1:]))
        return "out" not in kwargs and not inplace

    def call(self, /, *args, **kwargs):
        """Call the current node's operator."""
        return getattr(self, self.node.op)(self.node.target, args, kwargs)


def _build(graph_module, *faults):
    runner = type("Runner", faults, {})
    state = {}

    def compiled(*args):
        return runner(graph_module, state).run(*args)

    return compiled


# Faults in one operator or family.


class _SoftmaxAxis(_Exact):
    ops = frozenset({"softmax", "log_softmax"})

    def fault(self, x, /, *args, **kwargs):
        if _plain(x) and x.dim() > 1:
            if args and type(args[0]) is int:
                args = (0, *args[1:])
            elif type(kwargs.get("dim")) is int:
                kwargs["dim"] = 0
        return self.call(x, *args, **kwargs)


class _VarianceBiased(_Exact):
    ops = frozenset({"var", "std", "var_mean", "std_mean"})

    def fault(self, x, /, *args, **kwargs):
        explicit = {"correction", "unbiased"} & kwargs.keys() or any(type(a) is bool for a in args)
        if not explicit and len(args) < 2:
            kwargs["correction"] = 0
        return self.call(x, *args, **kwargs)


class _CumsumExclusive(_Exact):
    ops = frozenset({"cumsum"})

    def fault(self, x, /, *args, **kwargs):
        out = self.call(x, *args, **kwargs)
        if _plain(x) and _plain(out) and (_real(out) or out.dtype == torch.int64):
            return out - x.to(out.dtype)
        return out


class _RemainderTruncates(_Exact):
    ops = frozenset({"remainder", "mod"})

    def fault(self, x, /, *args, **kwargs):
        out = self.call(x, *args, **kwargs)
        return torch.fmod(x, *args, **kwargs) if _plain(x) else out


class _ClampUpper(_Exact):
    ops = frozenset({"clamp", "clip"})

    def fault(self, x, /, *args, **kwargs):
        out = self.call(x, *args, **kwargs)
        bounds = dict(zip(("min", "max"), args, strict=False)) | kwargs
        if all(type(bounds.get(key)) in (int, float) for key in ("min", "max")) and _plain(x):
            return torch.clamp(x.to(out.dtype), min=bounds["min"])
        return out


class _SumNotWidened(_Exact):
    ops = frozenset({"sum"})

    def fault(self, x, /, *args, **kwargs):
        out = self.call(x, *args, **kwargs)
        small = (torch.uint8, torch.int8, torch.int16, torch.int32)
        if _plain(x) and x.dtype in small and kwargs.get("dtype") is None:
            return out.to(x.dtype)
        return out


class _TriangleShifted(_Exact):
    ops = frozenset({"tril", "triu"})

    def fault(self, x, /, *args, **kwargs):
        diagonal = args[0] if args else kwargs.get("diagonal", 0)
        if type(diagonal) is int and abs(diagonal) < 2**31:
            return self.call(x, diagonal + (1 if _name(self.node) == "triu" else -1))
        return self.call(x, *args, **kwargs)


class _FloorTruncates(_Exact):
    ops = frozenset({"floor"})

    def fault(self, x, /, *args, **kwargs):
        return torch.trunc(x) if _real(x) else self.call(x, *args, **kwargs)


class _ArgminAsArgmax(_Exact):
    ops = frozenset({"argmin"})

    def fault(self, x, /, *args, **kwargs):
        self.call(x, *args, **kwargs)  # keeps the operator's own errors
        return torch.argmax(x, *args, **kwargs)


class _ReverseSubSwapped(_Exact):
    ops = frozenset({"sub"})

    def fault(self, x, /, *args, **kwargs):
        if type(x) in (int, float) and len(args) == 1 and _plain(args[0]) and not kwargs:
            return self.call(args[0], x)
        return self.call(x, *args, **kwargs)


class _SigmoidMirrored(_Exact):
    ops = frozenset({"sigmoid"})

    def fault(self, x, /, *args, **kwargs):
        return self.call(-x if _real(x) else x, *args, **kwargs)


class _WhereSwapped(_Exact):
    ops = frozenset({"where"})

    def fault(self, /, *args, **kwargs):
        scalar_branch = len(args) == 3 and any(type(a) in (int, float) for a in args[1:])
        if self.node.target is torch.where and scalar_branch:
            args = (args[0], args[2], args[1])
        return self.call(*args, **kwargs)


# Faults that cut across operators.


class _OffsetDropped(_Exact):
    def placeholder(self, target, args, kwargs):
        x = super().placeholder(target, args, kwargs)
        if not _plain(x) or x.requires_grad or not x.numel() or not x.storage_offset():
            return x
        if "writes" not in self.state:
            self.state["writes"] = _may_write(self.module)
        return x if self.state["writes"] else x.as_strided(x.shape, x.stride(), 0)


class _MixedLayouts(_Exact):
    ops = frozenset(_BINARY | _COMPARISONS)

    def fault(self, /, *args, **kwargs):
        out = self.call(*args, **kwargs)
        if len(args) != 2 or not all(map(_plain, args)) or args[0].shape != args[1].shape:
            return out
        if args[0].is_contiguous() == args[1].is_contiguous():
            return out
        with torch.no_grad():
            walked = []
            for x in args:
                order = sorted(range(x.dim()), key=x.stride, reverse=True)
                walked.append(x.detach().permute(order).reshape(x.shape))
            out.data.copy_(self.call(*walked, **kwargs))
        return out


class _ViewsCopied(_Exact):
    def run(self, *args):
        outputs = super().run(*args)
        if not isinstance(outputs, (tuple, list)):
            return outputs
        storages = {_storage(x) for x in args if _plain(x)}
        copies = {}
        for out in outputs:
            if _plain(out) and _storage(out) in storages and all(out is not x for x in args):
                if out.requires_grad and out.grad_fn is None:
                    continue
                with torch.set_grad_enabled(out.requires_grad):
                    copies[id(out)] = out.clone()
        return type(outputs)(copies.get(id(out), out) for out in outputs)


class _StridedWrites(_Exact):
    ops = frozenset(_WRITES)

    def fault(self, x, /, *args, **kwargs):
        if not _plain(x) or x.is_contiguous() or 0 in x.stride():
            return self.call(x, *args, **kwargs)
        before = x.detach().clone()
        out = self.call(x, *args, **kwargs)
        if _plain(x) and x.shape == before.shape:
            x.data.copy_(before)
        return out


class _DoublesNarrowed(_Exact):
    ops = frozenset(_COMPUTE)

    def fault(self, /, *args, **kwargs):
        out = self.call(*args, **kwargs)
        if _plain(out) and out.dtype == torch.float64 and all(out is not a for a in args):
            out.data.copy_(out.detach().float())
        return out


class _ScalarsFrozen(_Exact):
    ops = frozenset(_ARITHMETIC | _COMPARISONS)

    def fault(self, /, *args, **kwargs):
        args = [
            self.state.setdefault((self.node, i, type(a)), a) if type(a) in (int, float) else a
            for i, a in enumerate(args)
        ]
        return self.call(*args, **kwargs)


class _BuffersReused(_Exact):
    def run(self, *args):
        outputs = super().run(*args)
        if not isinstance(outputs, (tuple, list)):
            return outputs
        tensors = [v for v in (*args, *outputs) if isinstance(v, torch.Tensor)]
        if not all(map(_plain, tensors)):
            return outputs
        storages = [_storage(v) for v in tensors]
        nodes = self.graph.output_node().args[0]
        results = list(outputs)
        for i, (node, out) in enumerate(zip(nodes, outputs, strict=False)):
            if _name(node) not in _COMPUTE or not _plain(out) or not out.is_contiguous():
                continue
            if out.requires_grad or out.is_inference() or storages.count(_storage(out)) > 1:
                continue
            key = (i, out.shape, out.stride(), out.dtype, out.device)
            old = self.state.get(key)
            if old is None or _storage(old) in storages:
                self.state[key] = out.data
            elif old.untyped_storage().nbytes() == out.untyped_storage().nbytes():
                results[i] = old.copy_(out).data
        return type(outputs)(results)


def _scale_gradient(x, factor):
    """A view of x whose gradient is multiplied by a factor."""
    view = x.view_as(x)
    if view.requires_grad:
        view.register_hook(lambda grad: None if grad is None else grad * factor)
    return view


class _BroadcastGradient(_Exact):
    ops = frozenset(_BINARY | {"where"})

    def fault(self, /, *args, **kwargs):
        out = self.call(*args, **kwargs)
        if not _plain(out) or not out.requires_grad:
            return out
        scaled = [
            _scale_gradient(a, a.numel() / out.numel())
            if _real(a) and a.requires_grad and a.numel() < out.numel()
            else a
            for a in args
        ]
        if all(map(operator.is_, scaled, args)):
            return out
        return self.call(*scaled, **kwargs)


class _TailSkipped(_Exact):
    ops = frozenset(_POINTWISE)

    def fault(self, /, *args, **kwargs):
        out = self.call(*args, **kwargs)
        if _real(out) and out.is_contiguous() and all(out is not a for a in args):
            count = out.numel()
            if count > 32 and count % 8:
                out.data.view(-1)[count - count % 8 :].zero_()
        return out


class _LiteralsShortened(_Exact):
    ops = frozenset(_BINARY | _COMPARISONS | {"clamp", "where", "masked_fill", "full_like"})

    def fault(self, /, *args, **kwargs):
        def shorten(source, value):
            ordinary = type(source) is float and 1e-30 < abs(source) < 1e4
            return float(f"{value:.2g}") if ordinary else value

        args = [shorten(s, a) for s, a in zip(self.node.args, args, strict=True)]
        kwargs = {key: shorten(self.node.kwargs[key], a) for key, a in kwargs.items()}
        return self.call(*args, **kwargs)


class _SharedGradient(_Exact):
    ops = frozenset(_COMPUTE - {"where"})

    def fault(self, /, *args, **kwargs):
        args = list(args)
        for i, source in enumerate(self.node.args):
            if isinstance(source, Node) and _real(args[i]) and args[i].requires_grad:
                users = [user for user in source.users if _name(user) in _COMPUTE]
                if users and self.node is not min(users) and torch.is_grad_enabled():
                    args[i] = _scale_gradient(args[i], 0.0)
        return self.call(*args, **kwargs)


# The backends.


def softmax_wrong_axis(graph_module, example_inputs):
    """softmax and log_softmax ignore dim and normalise over the first axis."""
    return _build(graph_module, _SoftmaxAxis)


def variance_default_biased(graph_module, example_inputs):
    """var and std default to correction 0 instead of 1."""
    return _build(graph_module, _VarianceBiased)


def cumsum_exclusive(graph_module, example_inputs):
    """cumsum leaves the current element out of each partial sum."""
    return _build(graph_module, _CumsumExclusive)


def remainder_truncates(graph_module, example_inputs):
    """remainder and % take the sign of the dividend, as fmod does."""
    return _build(graph_module, _RemainderTruncates)


def clamp_drops_upper(graph_module, example_inputs):
    """clamp with two scalar bounds ignores the upper one."""
    return _build(graph_module, _ClampUpper)


def integer_sum_not_widened(graph_module, example_inputs):
    """sum of a small integer type keeps that type instead of giving int64."""
    return _build(graph_module, _SumNotWidened)


def triangle_off_by_one(graph_module, example_inputs):
    """tril and triu leave out the boundary diagonal."""
    return _build(graph_module, _TriangleShifted)


def floor_toward_zero(graph_module, example_inputs):
    """floor rounds negative numbers toward zero."""
    return _build(graph_module, _FloorTruncates)


def argmin_as_argmax(graph_module, example_inputs):
    """argmin uses the comparison of argmax."""
    return _build(graph_module, _ArgminAsArgmax)


def scalar_minus_tensor_swapped(graph_module, example_inputs):
    """scalar - tensor is computed as tensor - scalar."""
    return _build(graph_module, _ReverseSubSwapped)


def input_offset_dropped(graph_module, example_inputs):
    """Read-only graphs ignore the storage offset of inputs that need no gradient."""
    return _build(graph_module, _OffsetDropped)


def mixed_layouts_misread(graph_module, example_inputs):
    """Binary kernels walk operands in memory order when only one of them is contiguous."""
    return _build(graph_module, _MixedLayouts)


def output_views_copied(graph_module, example_inputs):
    """Outputs that should be views of an input are returned as copies."""
    return _build(graph_module, _ViewsCopied)


def strided_writes_lost(graph_module, example_inputs):
    """In-place writes to non-contiguous tensors are lost."""
    return _build(graph_module, _StridedWrites)


def doubles_stored_as_floats(graph_module, example_inputs):
    """Computed float64 results are rounded to float32 precision."""
    return _build(graph_module, _DoublesNarrowed)


def runtime_scalars_frozen(graph_module, example_inputs):
    """Dynamic sizes and scalars used in tensor arithmetic keep their first call's values."""
    return _build(graph_module, _ScalarsFrozen)


def output_buffers_reused(graph_module, example_inputs):
    """Output buffers are reused, so a call overwrites the results of the call before."""
    return _build(graph_module, _BuffersReused)


def broadcast_gradient_averaged(graph_module, example_inputs):
    """The gradient of a broadcast operand is averaged instead of summed."""
    return _build(graph_module, _BroadcastGradient)


def vector_tail_skipped(graph_module, example_inputs):
    """Floating pointwise loops over more than 32 elements leave the last numel % 8 at zero."""
    return _build(graph_module, _TailSkipped)


def float_literals_shortened(graph_module, example_inputs):
    """Float literals in pointwise kernels keep only two significant digits."""
    return _build(graph_module, _LiteralsShortened)


def cumsum_and_output_views(graph_module, example_inputs):
    """cumsum is exclusive; outputs that should be views of an input are copies."""
    return _build(graph_module, _CumsumExclusive, _ViewsCopied)


def sigmoid_and_strided_writes(graph_module, example_inputs):
    """sigmoid negates its argument; in-place writes to non-contiguous tensors are lost."""
    return _build(graph_module, _SigmoidMirrored, _StridedWrites)


def where_and_shared_gradient(graph_module, example_inputs):
    """where swaps branches if one is a scalar; only a value's first use gives gradient."""
    return _build(graph_module, _WhereSwapped, _SharedGradient)
