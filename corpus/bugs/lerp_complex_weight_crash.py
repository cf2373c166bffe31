"""lerp of complex tensors takes a complex number as its weight."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(start, end):
    return torch.lerp(start, end, 0.25j)


print(run(torch.tensor([1 + 2j]), torch.tensor([3 - 2j])).tolist())

# /// bug
# title = "lerp fails to compile if its weight is a complex number"
# versions = ["2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "loud"
# needs = ["lerp"]
# error = "not supported between instances of 'complex' and 'float'"
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:_lerp_scalar"
# new = '''
# if isinstance(weight, complex):
#     return torch._refs.lerp(start, end, weight)
# '''
# ///
