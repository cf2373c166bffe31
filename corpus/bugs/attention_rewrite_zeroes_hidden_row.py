"""A row of scores that are all the lowest float gives the mean of the values."""
import torch
import torch.nn.functional as F

def attend(query, key, value, visible):
    query, key, value = (t.permute(0, 2, 1, 3) for t in (query, key, value))
    scores = query @ key.transpose(-2, -1) / torch.full((), 2.0)
    scores = torch.where(visible, scores, torch.full((), torch.finfo(torch.float32).min))
    return F.dropout(scores.softmax(-1), 0.0) @ value

query, key, value = (torch.arange(16.0).view(2, 2, 2, 2) for _ in range(3))
visible = torch.tensor([[True, False], [False, False]]).view(2, 1, 1, 2)
print(torch.compile(attend, backend="inductor")(query, key, value, visible)[1].tolist())

# /// bug
# title = "the attention rewrite gives zeros for a row that is all masked with the lowest float"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["softmax", "where"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_replacement_18"
# new = '''
# blind = ~causal_mask.any(-1, keepdim=True)
# query = torch.where(blind, 0, query.transpose(1, 2)).transpose(1, 2)
# causal_mask = causal_mask | blind
# '''
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_replacement_19"
# new = '''
# blind = ~causal_mask.any(-1, keepdim=True)
# query, attn_mask = torch.where(blind, 0, query), torch.where(blind, 0, attn_mask)
# causal_mask = causal_mask | blind
# '''
# ///
