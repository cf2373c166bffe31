"""linear of a vector gives a tensor that is no view of another."""

import torch


@torch.compile(backend="eager")
def run(t, weight):
    return torch.nn.functional.linear(t, weight)._base is None


print(run(torch.ones(2), torch.ones(2, 2)))

# /// bug
# title = "the result of linear on a vector is traced as a view"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["_base|_is_view", "linear|Linear|matmul"]
# symptom = "has another value"
# spare = 1
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:matmul"
# old = "torch.squeeze(torch.mm(torch.unsqueeze(tensor1, 0), tensor2), 0)"
# new = "aten._unsafe_view(torch.mm(tensor1.unsqueeze(0), tensor2), tensor2.shape[1:])"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:matmul"
# old = "tensor1_expanded.bmm(tensor2_expanded).squeeze(-1).view(output_shape)"
# new = "aten._unsafe_view(tensor1_expanded.bmm(tensor2_expanded), output_shape)"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:matmul"
# old = "tensor1_expanded.bmm(tensor2_expanded).view(output_shape)"
# new = "aten._unsafe_view(tensor1_expanded.bmm(tensor2_expanded), output_shape)"
# ///
