"""The gradient of amax must find the maximum again when its input is computed in 16 bits."""
import torch

def peak(scores):
    return (scores * 0.3).amax(0)

scores = torch.arange(1.0, 13.0, dtype=torch.bfloat16).view(4, 3).requires_grad_()
torch.compile(peak, backend="inductor")(scores).sum().backward()
print(scores.grad.tolist())

# /// bug
# title = "the gradient of amax or amin is NaN if its 16-bit input is compared unrounded with the rounded result"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["amax|amin|max|min", "float16|bfloat16", "gradient"]
#
# [[neutraliser]]
# function = "torch._inductor.graph:GraphLowering.run_node"
# new = '''
# if n.target is torch.ops.aten.eq.Tensor and n.meta.get("partitioner_tag") == "is_backward":
#     n.meta["low_precision_pointwise_barrier"] = True
# '''
# ///
