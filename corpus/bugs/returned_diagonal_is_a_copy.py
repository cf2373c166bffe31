"""A diagonal is a view of its matrix, also after a write to it."""

import torch


@torch.compile(backend="inductor")
def run(x):
    matrix = x.repeat_interleave(2, 0)
    return matrix, matrix.diagonal().zero_()


matrix, diagonal = run(torch.ones(2, 4))
diagonal.add_(5)
print(matrix[0].tolist())

# /// bug
# title = "a diagonal that was written to is returned as a copy, if its matrix is a reshaped tensor"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["diagonal"]
# symptom = "shares memory differently"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:diagonal"
# new = '''
# # The diagonal of a chain of reshapes has no strides that Inductor can find, so it is copied.
# if any(x.op == "output" for x in V.graph.current_node.users) and type(input.data) is ir.View:
#     if ir.is_storage_and_layout(input.data.unwrap_view()):
#         try:
#             input = TensorBox(ir.ExternKernel.convert_to_reinterpret_view(input.data))
#         except NotImplementedError:
#             pass
# '''
# ///
