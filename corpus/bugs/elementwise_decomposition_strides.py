"""An elementwise result must have the layout that eager gives it, however it is decomposed."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(a, b):
    return torch.xlogy(a, b), torch.lerp(a, b, 0.75), torch.nn.functional.logsigmoid(a)


print([out.stride() for out in run(torch.ones(3, 2).mT, torch.ones(2, 3))])

# /// bug
# title = "decomposed elementwise operators, such as lerp, xlogy and logsigmoid, do not keep eager's layout"
# link = "https://github.com/pytorch/pytorch/issues/198343"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["lerp|xlogy|xlog1py|special_xlog1py|logsigmoid|log_sigmoid|nll_loss|cross_entropy"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch.fx.experimental.proxy_tensor:maybe_handle_decomp"
# new = '''
# def hint(x):
#     return x.node.hint if isinstance(x, py_sym_types) else x
#
# def stand_in(x):
#     if not isinstance(x, Tensor):
#         return hint(x)
#     shape, strides = [*map(hint, x.shape)], [*map(hint, x.stride())]
#     return torch.empty_strided(shape, strides, dtype=x.dtype, device=x.device)
#
# # No one rule gives the layouts of all kernels, so the kernel is asked.
# def eager_result():
#     with torch.utils._python_dispatch._disable_current_modes(), torch._C.DisableTorchFunction():
#         real_args, real_kwargs = pytree.tree_map(stand_in, (args, kwargs))
#         operands = [x for x in pytree.tree_leaves((real_args, real_kwargs)) if isinstance(x, Tensor)]
#         if all(x.is_contiguous() for x in operands):
#             return None
#         for x in operands:
#             x.fill_(op._opname != "nll_loss2d_forward")  # 1 is a divisor, and 0 a class.
#         return pytree.tree_leaves(op(*real_args, **real_kwargs))[0]
#
# def with_eager_layout(out):
#     untagged = ("log_sigmoid_forward", "hardsigmoid_backward", "hardswish_backward",
#                 "hardtanh_backward", "softplus_backward", "nll_loss2d_forward", "isin")
#     if (out is NotImplemented or proxy_mode.decomp_layers or not isinstance(op, OpOverload)
#             or op._schema.is_mutable or torch.Tag.nondeterministic_seeded in op.tags
#             or not (torch.Tag.pointwise in op.tags or op._opname in untagged)):
#         return out
#     try:
#         real = eager_result()
#     except (RuntimeError, TypeError, IndexError):
#         return out
#     first = out[0] if isinstance(out, tuple) else out
#     if real is None or real.numel() == 0 or [*real.shape] != [*map(hint, first.shape)]:
#         return out
#     if all(n == 1 or a == hint(b) for n, a, b in zip(real.shape, real.stride(), first.stride())):
#         return out
#     order = sorted(range(real.ndim), key=real.stride, reverse=True)
#     blank = torch.empty_permuted(first.shape, order, dtype=first.dtype, device=first.device)
#     first = torch.ops.aten.copy.default(blank, first)
#     return (first, *out[1:]) if isinstance(out, tuple) else first
# '''
#
# [[neutraliser]]
# function = "torch.fx.experimental.proxy_tensor:maybe_handle_decomp"
# old = "return out"
# new = "return with_eager_layout(out)"
# ///
