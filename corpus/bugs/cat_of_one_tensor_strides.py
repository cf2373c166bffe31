"""cat gives a contiguous result for a transposed tensor, even if that is its only one."""

import torch


@torch.compile(backend="aot_eager_decomp_partition")
def run(parts):
    return torch.cat(parts)


print(run([torch.ones(3, 2).mT]).stride())

# /// bug
# title = "cat of a single or repeated tensor does not choose its layout as eager does"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["cat|concat|concatenate|stack"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:cat"
# new = '''
# def laid_out(result):
#     formats = {torch._prims_common.suggest_memory_format(t) for t in tensors}
#     return result.contiguous(memory_format=formats.pop() if len(formats) == 1 else torch.contiguous_format)
# '''
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:cat"
# old = "return (\n"
# new = "return laid_out("
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:cat"
# old = "inp.unsqueeze(dim).expand(*shape).flatten(dim, dim + 1).clone()"
# new = "laid_out(inp.unsqueeze(dim).expand(*shape).flatten(dim, dim + 1).clone())"
# ///
