"""The columns of a computed matrix have eager's strides."""

import torch


@torch.compile(backend="inductor")
def run(x):
    return x.t().round().split(1, dim=1)


print([column.stride() for column in run(torch.ones(3, 35))])

# /// bug
# title = "by design, a result that is a view keeps only the order of eager's strides unless strict_output_strides is set"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["split|chunk|unbind|select|narrow"]
# any_operator = true
# symptom = "other strides"
#
# # The setting itself would copy the views, which then share no memory. So their base is laid out.
# [[neutraliser]]
# function = "torch._inductor.graph:GraphLowering.run_node"
# old = "is_input_for_as_strided = any("
# new = '''
# def is_part(view, base):
#     return (
#         isinstance(view, torch.Tensor) and torch._C._is_alias_of(base, view) and view.dtype == base.dtype
#         and not torch.fx.experimental.symbolic_shapes.statically_known_true(view.numel() == base.numel())
#     )
# is_base = (
#     isinstance(n.target, torch._ops.OpOverload) and isinstance(n.meta.get("val"), torch.Tensor)
#     and all(type(size) is int for size in n.meta["val"].shape)
#     and not (is_output or n.target.is_view or n.target._schema.is_mutable)
#     and any(is_part(x.meta.get("val"), n.meta["val"]) for x in self.user_visible_output_strides
#             if isinstance(x, torch.fx.Node))
# )
# # A diagonal that was written to has a bug of its own.
# nodes_of = lambda target: n.graph.find_nodes(op="call_function", target=target)
# is_base = is_base and not (nodes_of(aten.diagonal.default) and nodes_of(aten.copy_.default))
# is_input_for_as_strided = is_base or any(
# '''
# ///
