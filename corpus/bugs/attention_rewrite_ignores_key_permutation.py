"""Keys that are permuted straight into their transposed layout must give the same attention."""
import torch

def attend(query, key, value):
    scores = query @ key.permute(0, 2, 3, 1)
    return (scores * 0.5).softmax(-1) @ value

torch.manual_seed(2)
query, key, value = torch.randn(3, 1, 2, 2, 4).unbind()
result = torch.compile(attend, backend="inductor")(query, key, value)
print([round(v, 3) for v in result.flatten().tolist()])

# /// bug
# title = "the attention rewrite takes any permutation of the keys for a transpose"
# link = "https://github.com/pytorch/pytorch/issues/195320"
# versions = ["2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["softmax", "permute|transpose"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_params_check"
# new = '''
# for permute in filter_nodes(match.nodes, aten.permute.default):
#     rank = len(permute.args[1])
#     order = [dim % rank for dim in permute.args[1]]
#     if order not in ([*range(rank - 2), rank - 1, rank - 2], [0, 2, 1, 3]):
#         return False
# '''
# ///
