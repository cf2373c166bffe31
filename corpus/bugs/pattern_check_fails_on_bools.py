"""addmm of an empty batch of bools must compile, as it runs eagerly."""
import torch

@torch.compile(backend="inductor")
def reach(known, rows, edges):
    return torch.addmm(known, rows, edges)

rows = torch.ones(0, 2, dtype=torch.bool)
print(reach(rows.clone(), rows, torch.eye(2, dtype=torch.bool)))

# /// bug
# title = "the pattern matcher fails on addmm of bools, since it asks for their gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["addmm"]
# error = "Only Tensors of floating point and complex dtype can require gradients"
#
# [[neutraliser]]
# setting = "torch._inductor.pattern_matcher:is_integer_dtype"
# value = "lambda dtype: dtype == torch.bool or torch._prims_common.is_integer_dtype(dtype)"
# ///
