"""The backward pass of group_norm works for every batch size."""

import torch


@torch.compile(backend="inductor", dynamic=True)
def run(t, weight):
    tail = t[..., 1:]
    t.neg_()
    return torch.nn.functional.group_norm(tail, 1, weight, weight), tail


weight = torch.ones(2, requires_grad=True)
for size in (5, 3):
    out, _ = run(torch.ones(2, 2, size).movedim(-1, 0), weight)
out.sum().backward()
print(weight.grad.tolist())

# /// bug
# title = "with dynamic shapes, backward expects the strides of the call that was compiled"
# link = "https://github.com/pytorch/pytorch/pull/194420"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["backward", "dynamic|mark_dynamic|second call"]
# any_operator = true
# error = "AssertionError: expected size"
# symptom = "backward pass raises"
#
# [[neutraliser]]
# function = "torch._inductor.utils:set_tracing_context_output_strides"
# old = "shape_env.evaluate_symexpr(e)"
# new = "shape_env.deserialize_symexpr(e)"
#
# [[neutraliser]]
# function = "torch._functorch._aot_autograd.graph_compile:_aot_stage2b_bw_compile"
# old = "int(real_stride[k])"
# new = "real_stride[k]"
# ///
