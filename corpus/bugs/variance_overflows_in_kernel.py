"""A variance that fits float32 must be finite, even if the sum of its squares does not fit."""
import torch

def moments(samples):
    return torch.var_mean(samples, correction=0)

samples = torch.tensor([-1e19, 1e19]).repeat(4)
variance, mean = torch.compile(moments, backend="inductor")(samples)
print(f"{variance.item():.3e}")

# /// bug
# title = "var and var_mean overflow in their float32 sum of squares"
# link = "https://github.com/pytorch/pytorch/issues/197089"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["var|var_mean|std|std_mean"]
# unless = ["nan", "inf"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:var_mean_helper_"
# old = "output = tuple(to_dtype(x, out_dtype, copy=False) for x in output)"
# new = '''
# in_norm = "norm" in str(V.graph.current_node.meta.get("original_aten"))
# if out_dtype in (torch.float32, torch.bfloat16) and x.get_device().type == "cpu" and not in_norm:
#     own = output[0]
#     wide = to_dtype(var_mean_sum_(to_dtype(x, torch.float64), axis, correction, keepdim, False)[0], compute_dtype)
#     output = (where(isinf(own), wide, where(isnan(own), wide, own)), *output[1:])
# output = tuple(to_dtype(x, out_dtype, copy=False) for x in output)
# '''
# ///
