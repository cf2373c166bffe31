"""A nested compile region can be used twice on a tensor that has a gradient, with dynamic shapes."""

import torch


@torch.compiler.nested_compile_region
def block(x):
    return x * 2


@torch.compile(backend="eager")
def run(x):  # Which symbol replaces which depends on the argument's name.
    return block(x) + block(x)


for size in (2, 3):
    x = torch.ones(size, requires_grad=True)
    x.grad = torch.zeros(size)
    print(run(x).tolist())

# /// bug
# title = "a nested compile region cannot be reused when a size's symbol has been replaced by another"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["nested_compile_region"]
# error = "KeyError: s"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.invoke_subgraph:stamp_out_subgraph"
# old = "proxy = tx.output.current_tracer.bound_symbols[subgraph_input.expr]"
# new = '''
# if subgraph_input.expr not in tx.output.current_tracer.bound_symbols:
#     subgraph_input = LiftedBoundSymbol(tx.output.shape_env.replace(subgraph_input.expr))
# proxy = tx.output.current_tracer.bound_symbols[subgraph_input.expr]
# '''
# ///
