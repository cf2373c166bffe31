"""Attention that hides the keys whose mask is 0 must attend to all the others."""
import torch

def attend(query, key, value, segment):
    query, key, value = (t.permute(0, 2, 1, 3) for t in (query, key, value))
    scores = (query @ key.transpose(-2, -1)) / 2.0
    padding = (segment == 0).view(2, 1, 1, 3).expand_as(scores)
    return scores.masked_fill(padding, torch.full((), -torch.inf)).softmax(-1) @ value

torch.manual_seed(0)
query, key, value = (torch.randn(2, 3, 2, 2) for _ in range(3))
segment = torch.tensor([[1, 2, 0], [1, 2, 2]])
result = torch.compile(attend, backend="inductor")(query, key, value, segment)
print([round(v, 2) for v in result.flatten().tolist()])

# /// bug
# title = "the attention rewrite hides every key whose mask is not exactly 1"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["softmax", "masked_fill"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_replacement_15"
# old = "attn_mask == 1"
# new = "attn_mask != 0"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_replacement_17"
# old = "attn_mask == 1"
# new = "attn_mask != 0"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_replacement_20"
# old = "attn_mask == 1"
# new = "attn_mask != 0"
# ///
