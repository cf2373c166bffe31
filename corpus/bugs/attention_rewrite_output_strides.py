"""The result of attention is contiguous, also in a graph that needs gradients."""
import torch

def attend(query, key, value):
    query, key, value = (t.permute(0, 2, 1, 3) for t in (query, key, value))
    return (query @ key.transpose(-2, -1) / 2.0).softmax(-1) @ value

torch.manual_seed(0)
query, key, value = (torch.randn(2, 3, 2, 4, requires_grad=True) for _ in range(3))
print(torch.compile(attend, backend="inductor")(query, key, value).is_contiguous())

# /// bug
# title = "with gradients or freezing, the attention rewrite changes the layout of the result"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["softmax|attention"]
# symptom = "other strides"
#
# [[neutraliser]]
# function = "torch._inductor.pattern_matcher:fwd_only"
# new = '''
# if getattr(fn, "__name__", "").startswith("_sfdp_replacement"):
#     def contiguous(*inputs, replacement=fn):
#         out = replacement(*inputs)
#         return (out[0].contiguous(), *out[1:]) if isinstance(out, tuple) else out.contiguous()
#     contiguous.__name__, fn = fn.__name__, contiguous
# '''
#
# [[neutraliser]]
# function = "torch._inductor.pattern_matcher:joint_fwd_bwd"
# new = '''
# if getattr(fn, "__name__", "").startswith("_sfdp_replacement"):
#     def contiguous(*inputs, replacement=fn):
#         out = replacement(*inputs)
#         return (out[0].contiguous(), *out[1:]) if isinstance(out, tuple) else out.contiguous()
#     contiguous.__name__, fn = fn.__name__, contiguous
# '''
# ///
