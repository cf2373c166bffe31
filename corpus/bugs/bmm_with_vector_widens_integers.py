"""A batched product of int32 matrices and vectors is int32."""
import torch

def apply(matrices, vectors):
    return torch.bmm(matrices, vectors)

matrices, vectors = torch.ones(2, 3, 4, dtype=torch.int32), torch.ones(2, 4, 1, dtype=torch.int32)
print(torch.compile(apply, backend="inductor")(matrices, vectors).dtype)

# /// bug
# title = "bmm of narrow integers gives int64 if one side is a vector"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["bmm|matmul|einsum", "int8|int16|int32|uint8"]
# symptom = "another dtype"
#
# [[neutraliser]]
# function = "torch._inductor.kernel.bmm:tuned_bmm"
# old = "if mat1.get_size()[1] == 1 or mat2.get_size()[2] == 1:"
# new = '''
# with_vector = mat1.get_size()[1] == 1 or mat2.get_size()[2] == 1
# if with_vector and mat1.get_dtype() in (torch.uint8, torch.int8, torch.int16, torch.int32):
#     products = L.mul(L.unsqueeze(mat1, -1), L.unsqueeze(mat2, 1))
#     return L.to_dtype(L.sum_(products, axis=2), mat1.get_dtype())
# if with_vector:
# '''
# ///
