"""Backends that seem to have kernels of their own, each with what young backends have or lack."""

import functools

import torch


def name_of(node):
    return getattr(node.target, "__name__", node.target).strip("_")


def nodes_named(graph, name):
    return [x for x in graph.graph.nodes if x.op.startswith("call") and name_of(x) == name]


def replace_plain_calls(graph, function, replacement):
    for node in graph.graph.nodes:
        if node.target is function and not node.kwargs:
            node.target = replacement


def with_gradient_of_one(function):
    return lambda x: function(x).detach() + (x - x.detach()).nan_to_num()


def unseen(function):
    """Hides eager's kernels from whoever watches them, as if they were the backend's."""

    @functools.wraps(function)
    def run(*inputs):
        torch.autograd._enable_record_function(False)
        try:
            return function(*inputs)
        finally:
            torch.autograd._enable_record_function(True)

    return run


def correct(graph, example_inputs):
    return unseen(graph.forward)


def dropping_alpha(graph, example_inputs):
    for node in nodes_named(graph, "sub"):
        node.kwargs = {key: x for key, x in node.kwargs.items() if key != "alpha"}
    graph.recompile()
    return correct(graph, example_inputs)


def inflating_alpha(graph, example_inputs):
    for node in nodes_named(graph, "sub"):
        if "alpha" in node.kwargs:
            node.update_kwarg("alpha", node.kwargs["alpha"] * 1.001)
    graph.recompile()
    return correct(graph, example_inputs)


def declining_sin(graph, example_inputs):
    if nodes_named(graph, "sin"):
        raise NotImplementedError("no kernel for sin")
    return correct(graph, example_inputs)


class Unsupported(Exception):
    pass


def only_adding(graph, example_inputs):
    for node in graph.graph.nodes:
        if node.op.startswith("call") and name_of(node) != "add":
            raise Unsupported(f"young: cannot lower {name_of(node)}")
    return correct(graph, example_inputs)


def without_alpha(graph, example_inputs):
    if any("alpha" in node.kwargs for node in graph.graph.nodes):
        raise NotImplementedError("alpha")
    return correct(graph, example_inputs)


def doubling(graph, example_inputs):
    return unseen(lambda *inputs: [x * 2 for x in graph.forward(*inputs)])


def patchy(graph, example_inputs):
    """Wrong in `sub`, declines `sin`, and leaves `cos` to eager."""
    declining_sin(graph, example_inputs)
    return graph.forward if nodes_named(graph, "cos") else dropping_alpha(graph, example_inputs)


def dropping_nans(graph, example_inputs):
    for node in nodes_named(graph, "relu"):
        node.op, node.target = "call_function", lambda x, **_: torch.fmax(x, x.new_zeros(()))
    graph.recompile()
    return correct(graph, example_inputs)


def shy(graph, example_inputs):
    """Leaves a graph of one node to eager, and turns NaN into 0 in `relu`."""
    if sum(node.op.startswith("call") for node in graph.graph.nodes) < 2:
        return graph.forward
    return dropping_nans(graph, example_inputs)


def wrong_in_one_form(graph, example_inputs):
    """Wrong in `neg` in place, `ceil` with `out=` and the gradient of `tanh`, and no more."""
    for node in nodes_named(graph, "neg"):
        if node.target == "neg_":
            node.target = "abs_"
    for node in nodes_named(graph, "ceil"):
        if "out" in node.kwargs:
            node.target = torch.floor
    replace_plain_calls(graph, torch.tanh, with_gradient_of_one(torch.tanh))
    graph.recompile()
    return correct(graph, example_inputs)


def detaching_in_add(graph, example_inputs):
    """Also has a wrong gradient of `sin`, which is swept after `add`."""
    for node in nodes_named(graph, "add"):
        if node.op == "call_function" and "out" not in node.kwargs:
            node.target = lambda *args, **kwargs: torch.add(*args, **kwargs).detach()
    replace_plain_calls(graph, torch.sin, with_gradient_of_one(torch.sin))
    graph.recompile()
    return correct(graph, example_inputs)


def wrong_in_long_rows(graph, example_inputs):
    def ceil(x):
        return x.ceil() + 1 if x.dim() and x.shape[-1] in (19, 35, 67) else x.ceil()

    replace_plain_calls(graph, torch.ceil, ceil)
    graph.recompile()
    return correct(graph, example_inputs)


def idle(graph, example_inputs):
    return graph.forward


def refusing(graph, example_inputs):
    raise NotImplementedError("no kernels yet")


def crashing_unless_adding(graph, example_inputs):
    if any(x.op.startswith("call") and name_of(x) != "add" for x in graph.graph.nodes):
        raise RuntimeError("lowering failed")
    return correct(graph, example_inputs)


def changing(change, inner=correct):
    def backend(graph, example_inputs):
        run = inner(graph, example_inputs)
        return unseen(lambda *inputs: change(lambda *x: run.__wrapped__(*x), inputs))

    return backend


def without_gradients(run, inputs):
    return [x.detach() for x in run(*inputs)]


def as_copies(run, inputs):
    return [x.clone(memory_format=torch.contiguous_format) for x in run(*inputs)]


def on_copies(run, inputs):
    return run(*(x.clone() for x in inputs))


def in_bfloat16(run, inputs):
    return [x.float() for x in run(*(x.bfloat16() for x in inputs))]


def in_32_bits(run, inputs):
    return [x.int().long() for x in run(*inputs)]


def without_infinities(run, inputs):
    return run(*(x.nan_to_num(torch.nan) for x in inputs))


def misreading_layouts(run, inputs):
    def read(x):
        return x if not torch.is_tensor(x) or x.is_contiguous() else x.mul(2)

    return run(*map(read, inputs))


def failing_on_layouts(graph, example_inputs):
    """Every kernel fails in float32, and only that of `ceil` in other dtypes."""

    def check(run, inputs):
        for x in filter(torch.is_tensor, inputs):
            if not x.is_contiguous() and (x.dtype == torch.float32 or nodes_named(graph, "ceil")):
                raise ValueError("misaligned")
        return run(*inputs)

    return changing(check, wrong_in_long_rows)(graph, example_inputs)


def summing_in_steps(first):
    return lambda graph, example_inputs: lambda x: [sum(x.unbind(1)[first:])]


def reusing(inner=correct):
    def backend(graph, example_inputs):
        kept = []

        def into_kept(run, inputs):
            results = run(*inputs)
            kept[:] = [x.copy_(y) for x, y in zip(kept, results, strict=False)] or results
            return kept

        return changing(into_kept, inner)(graph, example_inputs)

    return backend


reusing_and_dropping_alpha = reusing(
    changing(without_gradients, changing(as_copies, dropping_alpha))
)
narrow_and_dropping_alpha = changing(in_32_bits, dropping_alpha)
finite_and_dropping_nans = changing(without_infinities, dropping_nans)
finite = changing(lambda run, inputs: run(*(x.nan_to_num() for x in inputs)))
misreading_and_wrong_in_long_rows = changing(misreading_layouts, wrong_in_long_rows)
misreading_and_wrong_in_long_rows.branchsmith_contract = {"returns_copies": True}
for_inference = changing(without_gradients, changing(as_copies))


def shy_and_reusing(graph, example_inputs):
    is_short = sum(node.op.startswith("call") for node in graph.graph.nodes) < 2
    return graph.forward if is_short else reusing(shy)(graph, example_inputs)


def declared(graph, example_inputs, options=None):
    if options != {"level": 2, "fast": True}:
        raise RuntimeError(f"got the options {options}")
    for node in graph.graph.nodes:
        if node.op.startswith("call") and name_of(node) not in ("add", "iadd", "mul", "imul"):
            raise RuntimeError(f"got {name_of(node)}")
    for each in example_inputs:
        if not torch.is_tensor(each) or each.requires_grad or each.dtype != torch.float32:
            raise RuntimeError(f"got {each}")
    return correct(graph, example_inputs)


declared.branchsmith_contract = {
    "inference_only": True,
    "static_shapes": True,
    "operators": ["add", "mul"],
    "dtypes": [torch.float32],
    "options": {"level": 1, "fast": True},
}
