"""Backends with one narrow, realistic fault each, to measure what the fuzzer finds.

They were written without looking at the generators. Keep it so: a fault fitted to the generated
programs measures nothing. Bodies of higher-order operators are left alone.
"""

import operator

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.exc import TorchDynamoException
from torch._functorch.aot_autograd import make_boxed_func

aten = torch.ops.aten

FAULTY = (
    "drops_alpha",
    "drops_correction",
    "swaps_pow_operands",
    "compares_strictly",
    "multiplies_out_of_place",
    "keeps_mean_count",
    "flattens_in_memory_order",
    "keeps_cumsum_narrow",
    "overwrites_gather_gradient",
    "reuses_cat_buffer",
    "folds_times_zero",
    "merges_sums_across_mutation",
    "misplaces_stack_dim",
    "copies_narrow",
)


def calls(node, *names):
    """Whether a Dynamo node is one of these operators, in any spelling."""
    if node.op == "call_method":
        return node.target in names
    homes = (torch, torch.Tensor, operator)
    return node.op == "call_function" and any(
        node.target is getattr(home, name, None) for home in homes for name in names
    )


def is_tensor(node):
    return isinstance(node.meta.get("example_value"), torch.Tensor)


def finish(graph):
    graph.graph.lint()
    graph.recompile()
    return graph.forward


def substitute(node, kernel):
    """Makes the node call `kernel(original, *args, **kwargs)`."""
    target, is_method = node.target, node.op == "call_method"

    def original(*args, **kwargs):
        if is_method:
            return getattr(args[0], target)(*args[1:], **kwargs)
        return target(*args, **kwargs)

    def lowered(*args, **kwargs):
        if not args or "out" in kwargs:
            return original(*args, **kwargs)
        return kernel(original, *args, **kwargs)

    node.op, node.target = "call_function", lowered


def lower(graph, names, kernel, stateful=False):
    """Gives these operators a kernel. A stateful one is made afresh for each node."""
    for node in graph.graph.nodes:
        if calls(node, *names) and is_tensor(node):
            substitute(node, kernel() if stateful else kernel)
    return finish(graph)


def through_aten(graph, example_inputs, concerns, forward=None, backward=None):
    """Applies `forward` and `backward` to each node of the ATen graphs.

    AOTAutograd has limits of its own, such as double backward, which would be taken for the
    fault. So it sees only graphs with a node that `concerns` the fault, and may decline those.
    """

    def compiler(rewrite):
        def compile_aten(aten_graph, _):
            if rewrite:
                for node in list(aten_graph.graph.nodes):
                    rewrite(node)
            return make_boxed_func(finish(aten_graph))

        return compile_aten

    if not any(concerns(node) for node in graph.graph.nodes):
        return finish(graph)
    backend = aot_autograd(
        fw_compiler=compiler(forward),
        bw_compiler=compiler(backward),
        keep_inference_input_mutations=True,
    )
    try:
        return backend(graph, example_inputs)
    except TorchDynamoException:
        raise  # Dynamo steers itself with these, for example to restart its analysis.
    except Exception:
        return finish(graph)


def is_plain(x):
    """Whether it is a strided tensor that no subclass or function transform wraps."""
    return (
        type(x) in (torch.Tensor, torch.nn.Parameter)
        and x.layout == torch.strided
        and not (x.is_nested or x.is_quantized)
        and not torch._C._functorch.is_functorch_wrapped_tensor(x)
    )


def correct(graph, example_inputs):
    """No fault: walks and recompiles the graph."""
    return lower(graph, (), None)


def drops_alpha(graph, example_inputs):
    """Dropped keyword: sub ignores alpha."""
    for node in graph.graph.nodes:
        if calls(node, "sub", "subtract"):
            node.kwargs = {key: value for key, value in node.kwargs.items() if key != "alpha"}
    return finish(graph)


def drops_correction(graph, example_inputs):
    """Dropped keyword: var ignores correction, so it is always unbiased."""

    def rewrite(node):
        if node.target is aten.var.correction:
            node.kwargs = {key: value for key, value in node.kwargs.items() if key != "correction"}

    return through_aten(graph, example_inputs, lambda node: calls(node, "var"), forward=rewrite)


def swaps_pow_operands(graph, example_inputs):
    """Swapped operands: constants are moved to the right, so 2 ** x becomes x ** 2."""

    def concerns(node):
        return calls(node, "pow") and node.args and isinstance(node.args[0], int | float)

    def rewrite(node):
        if node.target is aten.pow.Scalar:
            node.target, node.args = aten.pow.Tensor_Scalar, node.args[::-1]

    return through_aten(graph, example_inputs, concerns, forward=rewrite)


def compares_strictly(graph, example_inputs):
    """Wrong comparison: >= on tensors is lowered to >."""

    def kernel(_, x, *args, **kwargs):
        return x.gt(*args, **kwargs) if isinstance(x, torch.Tensor) else x > args[0]

    return lower(graph, ("ge", "greater_equal"), kernel)


def multiplies_out_of_place(graph, example_inputs):
    """Lost mutation: x *= y and x.mul_(y) give the right result but never write it back."""

    def kernel(multiply, x, *args, **kwargs):
        return multiply(x.clone() if is_plain(x) else x, *args, **kwargs)

    return lower(graph, ("imul", "mul_", "multiply_"), kernel)


def keeps_mean_count(graph, example_inputs):
    """Stale size: mean divides by the count of its first run, even when sizes are symbolic."""

    def make_kernel():
        first = None

        def kernel(mean, x, *args, **kwargs):
            nonlocal first
            out = mean(x, *args, **kwargs)
            if not is_plain(x) or not x.numel():
                return out
            count = x.numel() // out.numel()
            first = first or count
            return out if count == first else out * (count / first)

        return kernel

    return lower(graph, ("mean",), make_kernel, stateful=True)


def flattens_in_memory_order(graph, example_inputs):
    """Assumed layout: flatten takes a dense tensor for a contiguous one, even if it is permuted."""

    def kernel(flatten, x, *args, **kwargs):
        out = flatten(x, *args, **kwargs)
        if not is_plain(x) or out is x or out._is_view() or x.is_contiguous():
            return out
        stored = x.permute(sorted(range(x.dim()), key=x.stride, reverse=True))
        return stored.reshape(out.shape).clone() if stored.is_contiguous() else out

    return lower(graph, ("flatten",), kernel)


def keeps_cumsum_narrow(graph, example_inputs):
    """Wrong dtype: cumsum of small integers keeps their dtype instead of widening to int64."""

    def kernel(cumsum, x, *args, **kwargs):
        if x.dtype in (torch.uint8, torch.int8, torch.int16, torch.int32):
            kwargs["dtype"] = kwargs.get("dtype") or x.dtype
        return cumsum(x, *args, **kwargs)

    return lower(graph, ("cumsum",), kernel)


def overwrites_gather_gradient(graph, example_inputs):
    """Wrong gradient: the backward of gather overwrites at repeated indices instead of adding."""

    def concerns(node):
        return calls(node, "gather") and is_tensor(node)

    def rewrite(node):
        if node.target is aten.scatter_add.default:
            node.target = aten.scatter.src

    return through_aten(graph, example_inputs, concerns, backward=rewrite)


def reuses_cat_buffer(graph, example_inputs):
    """Reused buffer: outside autograd, cat writes into the buffer that it returned last time."""

    def describe(x):
        return x.shape, x.stride(), x.dtype, x.device, x.requires_grad, x.is_inference()

    def make_kernel():
        buffer = None

        def kernel(cat, *args, **kwargs):
            nonlocal buffer
            out = cat(*args, **kwargs)
            if not is_plain(out) or out.requires_grad:
                return out
            if buffer is not None and describe(buffer) == describe(out):
                return buffer.copy_(out)
            buffer = out
            return out

        return kernel

    return lower(graph, ("cat", "concat", "concatenate"), make_kernel, stateful=True)


def folds_times_zero(graph, example_inputs):
    """Unsound algebra: x * 0 is folded to zeros, although x may be infinite or NaN."""

    def has_zero(node):
        return any(isinstance(arg, int | float) and arg == 0 for arg in node.args)

    def concerns(node):
        return calls(node, "mul", "multiply") and is_tensor(node) and has_zero(node)

    def rewrite(node):
        if node.target in (aten.mul.Tensor, aten.mul.Scalar) and has_zero(node):
            # The product stays, to give the zeros their dtype and strides.
            substitute(node, lambda mul, *args: torch.zeros_like(mul(*args)))

    return through_aten(graph, example_inputs, concerns, forward=rewrite)


def merges_sums_across_mutation(graph, example_inputs):
    """Unsound CSE: a repeated sum reuses the first result, although its input changed since."""
    seen = {}
    for node in list(graph.graph.nodes):
        if calls(node, "sum") and is_tensor(node) and "out" not in node.kwargs:
            first = seen.setdefault(repr((node.args, node.kwargs)), node)
            if first is not node:
                # A copy, so that the two results do not alias.
                with graph.graph.inserting_after(first):
                    node.replace_all_uses_with(graph.graph.call_method("clone", (first,)))
                graph.graph.erase_node(node)
        elif calls(node, "requires_grad_", "detach_") or not (
            is_tensor(node) or calls(node, "setitem")
        ):
            seen.clear()  # It may switch gradients, autocast or the like.
    return finish(graph)


def misplaces_stack_dim(graph, example_inputs):
    """Negative dim: stack wraps it by the rank of its inputs instead of that of its result."""

    def kernel(stack, tensors, dim=0, axis=None):
        dim, rank = dim if axis is None else axis, tensors[0].dim()
        return stack(tensors, dim + rank if -rank <= dim < 0 else dim)

    return lower(graph, ("stack",), kernel)


def copies_narrow(graph, example_inputs):
    """View returned as a copy: the result of narrow does not alias its input."""
    return lower(graph, ("narrow",), lambda narrow, *args, **kw: narrow(*args, **kw).clone())
