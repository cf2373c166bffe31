"""A query with a NaN must give a row of NaN."""
import torch

def attend(query, key, value):
    return (query @ key.transpose(-2, -1) * 0.5).softmax(-1) @ value

query, key, value = (torch.ones(1, 2, 3, 4) for _ in range(3))
query[0, 0, 0, 0] = torch.nan
print(torch.compile(attend, backend="inductor")(query, key, value)[0, 0, 0].tolist())

# /// bug
# title = "the attention rewrite gives zeros for a row of scores that are all NaN or -inf"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["softmax|attention", "nan|special values"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_params_check"
# new = '''
# fused = aten.scaled_dot_product_attention
# # A safe softmax, or a mask that fills with a finite number, gives no NaN for a hidden row.
# forgiving = filter_nodes(match.nodes, aten.any.dim) or "causal_mask" in match.kwargs
# def keeping_nan(query, key, value, attn_mask=None, **options):
#     scores = query.detach() @ key.detach().mT * options["scale"]
#     if attn_mask is not None and attn_mask.dtype == torch.bool:
#         scores = scores.masked_fill(~attn_mask, -torch.inf)
#     elif attn_mask is not None:
#         scores = scores + attn_mask.detach()
#     lost = ~(scores > -torch.inf).any(-1, keepdim=True)
#     if forgiving:
#         lost = lost & scores.isnan().any(-1, keepdim=True)
#     result = fused(query, key, value, attn_mask=attn_mask, **options)
#     return result * torch.where(lost, torch.nan, 1.0).to(result.dtype)
# globals()["_scaled_dot_product_attention"] = keeping_nan
# '''
#
# [[neutraliser]]
# setting = "torch._inductor.fx_passes.fuse_attention:_scaled_dot_product_attention"
# value = "aten.scaled_dot_product_attention"
# ///
