"""Deliberately faulty torch.compile backends: each is eager except for its planted faults."""

import torch
from torch.fx.node import map_aggregate

NARROW = [
    "amax_starts_at_zero",
    "argmin_takes_last_tie",
    "clamp_forgets_max",
    "cumsum_is_exclusive",
    "floor_divide_truncates",
    "log_softmax_uses_last_dim",
    "roll_goes_backwards",
    "stack_reverses_inputs",
    "tanh_gradient_lacks_square",
    "triu_ignores_diagonal",
]
BROAD = [
    "broadcast_column_reads_first_row",
    "double_intermediates_spill_as_float",
    "dynamic_loops_keep_first_bound",
    "fan_out_gradient_is_not_summed",
    "input_storage_offset_is_ignored",
    "left_scalar_moves_right",
    "like_outputs_are_swapped",
    "output_buffers_are_reused",
    "vector_tail_is_skipped",
    "writes_to_views_are_lost",
]
PAIRS = [
    "flip_and_saturation",
    "mean_and_donation",
    "sign_and_transposed_inputs",
]


def _names(text):
    return set(text.split())


_ARITHMETIC = _names("add sub mul div truediv floordiv mod remainder fmod pow")
_COMPARISONS = _names("eq ne lt le gt ge")
_BINARY = _ARITHMETIC | _COMPARISONS | _names("maximum minimum atan2 and_ or_ xor")
_POINTWISE = _BINARY | _names(
    "abs neg exp expm1 log log1p sqrt rsqrt sin cos tan tanh sigmoid relu gelu silu erf "
    "floor ceil round trunc sign square reciprocal clamp where lerp"
)
_REDUCTIONS = _names("sum mean prod amax amin argmax argmin cumsum softmax log_softmax")
_PURE = _POINTWISE | _REDUCTIONS | _names("matmul mm bmm cat stack flip roll clone")
_WRITES = _names(
    "setitem iadd isub imul itruediv add_ sub_ mul_ div_ neg_ abs_ relu_ sigmoid_ tanh_ exp_ "
    "sin_ cos_ clamp_ copy_ fill_ zero_ masked_fill_ index_fill_ index_add_ index_put_ "
    "scatter_ scatter_add_ addcmul_ lerp_"
)
_FLOATS = (torch.float16, torch.bfloat16, torch.float32, torch.float64)
_INTEGERS = (torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)
_DTYPES = (*_FLOATS, *_INTEGERS, torch.bool, torch.complex64, torch.complex128)


def _plain(value):
    return (
        type(value) in (torch.Tensor, torch.nn.Parameter)
        and not torch._C._are_functorch_transforms_active()
        and torch.autograd.forward_ad._current_level < 0
        and not torch._C._functorch.is_functorch_wrapped_tensor(value)
        and not torch._is_functional_tensor(value)
        and value.layout == torch.strided
        and value.device.type == "cpu"
        and value.dtype in _DTYPES
        and not (value.is_nested or value.is_conj() or value.is_neg() or value._is_zerotensor())
    )


def _tensors(tree):
    leaves = []
    map_aggregate(tree, leaves.append)
    return [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]


def _aliases(tensor, tree):
    return any(_plain(t) and torch._C._is_alias_of(tensor, t) for t in _tensors(tree))


def _dense(tensor):
    order = sorted(range(tensor.dim()), key=tensor.stride, reverse=True)
    return tensor.numel() > 0 and tensor.detach().permute(order).is_contiguous()


def _name(node):
    if node.op == "call_method":
        return node.target
    return getattr(node.target, "__name__", "") if node.op == "call_function" else ""


class _Call:
    """One operator call whose tensor arguments are all ordinary."""

    def __init__(self, node, args, kwargs):
        self.node, self.name, self.args, self.kwargs = node, _name(node), args, kwargs

    def run(self, args=None, kwargs=None):
        args = self.args if args is None else args
        kwargs = self.kwargs if kwargs is None else kwargs
        if self.node.op == "call_method":
            return getattr(args[0], self.name)(*args[1:], **kwargs)
        return self.node.target(*args, **kwargs)

    def arg(self, position, keyword, default=None):
        if position < len(self.args):
            return self.args[position]
        return self.kwargs.get(keyword, default)

    @property
    def input(self):
        return self.arg(0, "input")


class _Runner(torch.fx.Interpreter):
    """Runs one call of a graph faithfully; faults override the hooks."""

    operators = ()

    def __init__(self, module, memory):
        super().__init__(module)
        self.extra_traceback = False
        self.memory = memory

    def run_node(self, node):
        if node.op not in ("call_function", "call_method"):
            return super().run_node(node)
        args, kwargs = self.fetch_args_kwargs_from_env(node)
        tensors = _tensors((args, kwargs))
        if not tensors or not all(map(_plain, tensors)) or kwargs.get("out") is not None:
            return super().run_node(node)
        call = _Call(node, args, kwargs)
        out = self.execute(call)
        eligible = call.name in self.operators and not kwargs.get("inplace")
        if eligible and _plain(out) and _dense(out) and not _aliases(out, tensors):
            with torch.no_grad():
                wrong = self.values(call, out.detach())
                if wrong is not None:
                    # Writing through .data keeps strides, versions and the autograd graph.
                    out.data.copy_(wrong)
        return out

    def execute(self, call):
        return call.run()

    def values(self, call, out):
        return None


def _compile(graph_module, runner):
    memory = {}

    def compiled(*args):
        return runner(graph_module, memory).run(*args, enable_io_processing=False)

    return compiled


def _wrong_values(graph_module, operators, values):
    members = {"operators": operators, "values": staticmethod(values)}
    return _compile(graph_module, type("Runner", (_Runner,), members))


def amax_starts_at_zero(graph_module, example_inputs):
    """amax starts its accumulator at zero, so negative maxima come out as zero."""

    def values(call, out):
        return None if out.dtype == torch.bool else out.clamp(min=0)

    return _wrong_values(graph_module, {"amax"}, values)


def argmin_takes_last_tie(graph_module, example_inputs):
    """argmin returns the last of several equal minima instead of the first."""

    def values(call, out):
        x, dim = call.input, call.arg(1, "dim", call.kwargs.get("axis"))
        if dim is None or x.dim() == 0:
            x, dim = x.reshape(-1), 0
        return (x.size(dim) - 1 - x.flip(dim).argmin(dim)).reshape(out.shape)

    return _wrong_values(graph_module, {"argmin"}, values)


def clamp_forgets_max(graph_module, example_inputs):
    """clamp ignores its upper bound when it also has a lower bound."""

    def values(call, out):
        low, high = call.arg(1, "min"), call.arg(2, "max")
        if low is None or high is None:
            return None
        return call.input.to(out.dtype).clamp(min=low)

    return _wrong_values(graph_module, {"clamp", "clip"}, values)


def cumsum_is_exclusive(graph_module, example_inputs):
    """cumsum leaves the current element out of each running sum."""

    def values(call, out):
        dim = call.arg(1, "dim", call.kwargs.get("axis"))
        if out.dim() == 0:
            return torch.zeros_like(out)
        shifted = out.roll(1, dim)
        shifted.select(dim, 0).zero_()
        return shifted

    return _wrong_values(graph_module, {"cumsum"}, values)


def floor_divide_truncates(graph_module, example_inputs):
    """Floor division rounds towards zero, as C does."""

    def values(call, out):
        return torch.div(call.input, call.arg(1, "other"), rounding_mode="trunc")

    return _wrong_values(graph_module, {"floor_divide", "floordiv"}, values)


def log_softmax_uses_last_dim(graph_module, example_inputs):
    """log_softmax normalises over the last dimension whatever dim says."""

    def values(call, out):
        dim = call.arg(1, "dim")
        if not isinstance(dim, int) or out.dim() < 2 or dim in (-1, out.dim() - 1):
            return None
        return call.input.to(out.dtype).log_softmax(-1)

    return _wrong_values(graph_module, {"log_softmax"}, values)


def roll_goes_backwards(graph_module, example_inputs):
    """roll shifts in the opposite direction."""

    def values(call, out):
        shifts = map_aggregate(call.arg(1, "shifts"), lambda shift: -shift)
        return call.input.roll(shifts, call.arg(2, "dims", ()))

    return _wrong_values(graph_module, {"roll"}, values)


def stack_reverses_inputs(graph_module, example_inputs):
    """stack reverses its inputs when the new dimension is not the first."""

    def values(call, out):
        dim = call.arg(1, "dim", call.kwargs.get("axis", 0))
        return out.flip(dim) if dim % out.dim() else None

    return _wrong_values(graph_module, {"stack"}, values)


def tanh_gradient_lacks_square(graph_module, example_inputs):
    """The gradient of tanh is 1 - y instead of 1 - y * y."""

    class Runner(_Runner):
        def execute(self, call):
            out = call.run()
            if call.name == "tanh" and _plain(out) and out.grad_fn is not None:
                slope = 1 - out.detach()

                def hook(grad_inputs, grad_outputs):
                    if _plain(grad_inputs[0]) and _plain(grad_outputs[0]):
                        return ((grad_outputs[0] * slope).to(grad_inputs[0].dtype),)
                    return None

                out.grad_fn.register_hook(hook)
            return out

    return _compile(graph_module, Runner)


def triu_ignores_diagonal(graph_module, example_inputs):
    """triu always cuts at the main diagonal."""
    return _wrong_values(graph_module, {"triu"}, lambda call, out: call.input.triu())


def broadcast_column_reads_first_row(graph_module, example_inputs):
    """A pointwise operand broadcast along the last dimension is read from its first row only."""

    def values(call, out):
        def is_column(x):
            return _plain(x) and x.dim() > 1 and x.size(-1) == 1 and x.size(-2) > 1

        def first_row(x):
            return x[..., :1, :].expand_as(x) if is_column(x) else x

        if any(map(is_column, call.args)) and out.size(-1) > 1:
            # An integer divisor's first row holds no zero, or the real call would have raised.
            return call.run([first_row(x) for x in call.args])
        return None

    return _wrong_values(graph_module, _POINTWISE, values)


def double_intermediates_spill_as_float(graph_module, example_inputs):
    """A float64 result that a later operator reads is rounded to float32 on the way."""

    def values(call, out):
        if out.dtype == torch.float64 and all(user.op != "output" for user in call.node.users):
            return out.float()
        return None

    return _wrong_values(graph_module, _PURE, values)


def dynamic_loops_keep_first_bound(graph_module, example_inputs):
    """With symbolic sizes, pointwise loops keep the first call's length and leave the rest zero."""

    class Runner(_Runner):
        operators = _POINTWISE

        def values(self, call, out):
            bound = self.memory.setdefault(call.node, out.numel())
            if out.numel() <= bound:
                return None
            flat = out.flatten().clone()
            flat[bound:] = 0
            return flat.view(out.shape)

    symbolic = any(isinstance(x, torch.SymInt) for x in example_inputs)
    return _compile(graph_module, Runner if symbolic else _Runner)


def fan_out_gradient_is_not_summed(graph_module, example_inputs):
    """A tensor read by several operators gets gradient from only the first of them."""

    def drop(slots):
        def hook(grads, _):
            return tuple(
                torch.zeros_like(grad) if slot in slots and _plain(grad) else grad
                for slot, grad in enumerate(grads)
            )

        return hook

    class Runner(_Runner):
        def __init__(self, module, memory):
            super().__init__(module, memory)
            self.read = set()

        def execute(self, call):
            out = call.run()
            if call.name not in _PURE or not _plain(out) or out.grad_fn is None:
                return out
            if _aliases(out, (call.args, call.kwargs)):
                return out
            edges = out.grad_fn.next_functions
            slots = {i for i, edge in enumerate(edges) if edge[0] and edge in self.read}
            self.read.update(edges)
            if slots:
                out.grad_fn.register_hook(drop(slots))
            return out

    return _compile(graph_module, Runner)


def _misread_inputs(call, misread):
    """Reruns a call with misread(x) for each graph input x, or gives None if none is affected."""
    wrong = [
        misread(x) if _plain(x) and getattr(source, "op", None) == "placeholder" else None
        for source, x in zip(call.node.args, call.args, strict=True)
    ]
    if all(x is None for x in wrong):
        return None
    try:
        return call.run([x if y is None else y for x, y in zip(call.args, wrong, strict=True)])
    except RuntimeError:
        # Misread data may hold a zero divisor; the fault is wrong values, never an error.
        return None


def input_storage_offset_is_ignored(graph_module, example_inputs):
    """Kernels read a graph input from the start of its storage, ignoring its offset."""

    def misread(x):
        return x.detach().as_strided(x.shape, x.stride(), 0) if x.storage_offset() else None

    return _wrong_values(graph_module, _PURE, lambda call, out: _misread_inputs(call, misread))


def left_scalar_moves_right(graph_module, example_inputs):
    """A Python scalar on the left of a binary operator is moved right, as if all commuted."""

    def values(call, out):
        if len(call.args) != 2 or type(call.args[0]) not in (int, float):
            return None
        try:
            return call.run(call.args[::-1])
        except (RuntimeError, TypeError):
            # The swapped form may be invalid, such as an integer to a negative power.
            return None

    return _wrong_values(graph_module, _BINARY - {"add", "mul"}, values)


class _OutputRunner(_Runner):
    """Shows a fault the outputs that own their memory and that autograd does not track."""

    def run(self, *args, **kwargs):
        outputs = super().run(*args, **kwargs)
        tensors = _tensors(outputs)
        held = (args, list(self.module.parameters()), list(self.module.buffers()))
        if isinstance(outputs, (tuple, list)) and all(map(_plain, _tensors((args, tensors)))):
            owned = [
                i
                for i, out in enumerate(outputs)
                if _plain(out)
                and _dense(out)
                and not (out.requires_grad or out._is_view() or out.is_inference())
                and not _aliases(out, (held, outputs[:i], outputs[i + 1 :]))
            ]
            self.finish(outputs, owned)
        return outputs


def like_outputs_are_swapped(graph_module, example_inputs):
    """The first two outputs of equal shape and dtype get each other's values."""

    class Runner(_OutputRunner):
        def finish(self, outputs, owned):
            seen = {}
            for i in owned:
                out = outputs[i]
                first = seen.setdefault((out.shape, out.dtype), out)
                if first is not out:
                    saved = first.clone()
                    first.data.copy_(out)
                    out.data.copy_(saved)
                    return

    return _compile(graph_module, Runner)


def output_buffers_are_reused(graph_module, example_inputs):
    """Output buffers are reused, so each call overwrites what the previous call returned."""

    class Runner(_OutputRunner):
        def run(self, *args, **kwargs):
            self.inputs = args
            return super().run(*args, **kwargs)

        def finish(self, outputs, owned):
            for i in owned:
                out = outputs[i]
                key = (i, out.shape, out.dtype)
                previous = self.memory.get(key)
                if previous is not None and not _aliases(previous, self.inputs):
                    previous.data.copy_(out)
                self.memory[key] = out.detach()

    return _compile(graph_module, Runner)


def vector_tail_is_skipped(graph_module, example_inputs):
    """Pointwise kernels over more than 32 elements leave the last numel % 8 of them zero."""

    def values(call, out):
        tail = out.numel() % 8
        if out.numel() <= 32 or not tail:
            return None
        flat = out.flatten().clone()
        flat[-tail:] = 0
        return flat.view(out.shape)

    return _wrong_values(graph_module, _POINTWISE, values)


def writes_to_views_are_lost(graph_module, example_inputs):
    """An in-place write to a view made in the graph never reaches memory."""

    class Runner(_Runner):
        def execute(self, call):
            target = call.input
            if call.name not in _WRITES or not call.args or not _plain(target):
                return call.run()
            if not target._is_view() or call.node.args[0].op == "placeholder":
                return call.run()
            before = target.detach().clone()
            out = call.run()
            if 0 not in target.stride():
                target.data.copy_(before)
            return out

    return _compile(graph_module, Runner)


def flip_and_saturation(graph_module, example_inputs):
    """flip reverses only the first of its dims; pointwise infinities saturate to finite values."""

    def values(call, out):
        if call.name == "flip":
            dims = call.arg(1, "dims")
            dims = dims if isinstance(dims, (tuple, list)) else call.args[1:]
            return call.input.flip(dims[0]) if len(dims) > 1 else None
        return out.nan_to_num(nan=float("nan")) if out.dtype in _FLOATS else None

    return _wrong_values(graph_module, _POINTWISE | {"flip"}, values)


def mean_and_donation(graph_module, example_inputs):
    """mean divides by n + 1; a pointwise operator that is an input's only reader overwrites it."""

    def values(call, out):
        x = call.input
        if call.name == "mean":
            count = x.numel() // out.numel()
            return out * (count / (count + 1))
        source = call.node.args[0] if call.args else None
        if _plain(x) and source.op == "placeholder" and len(source.users) == 1:
            alike = x.shape == out.shape and x.dtype == out.dtype
            if alike and _dense(x) and not (x.requires_grad or x.is_inference()):
                x.data.copy_(out)
        return None

    return _wrong_values(graph_module, _POINTWISE | {"mean"}, values)


def sign_and_transposed_inputs(graph_module, example_inputs):
    """sign(0) is 1; reductions read a permuted graph input as if it were contiguous."""

    def misread(x):
        if x.is_contiguous() or not _dense(x):
            return None
        return x.detach().as_strided((x.numel(),), (1,)).view(x.shape)

    def values(call, out):
        if call.name == "sign":
            return out.masked_fill(call.input == 0, 1)
        return _misread_inputs(call, misread)

    return _wrong_values(graph_module, _REDUCTIONS | {"sign"}, values)
