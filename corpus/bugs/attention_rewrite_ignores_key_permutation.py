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
# title = "the attention rewrite does not check the order of a permutation, the dimension of the softmax or what a mask fills in"
# link = "https://github.com/pytorch/pytorch/issues/195320"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["softmax", "permute|transpose"]
# unless = ["masked_fill", "where", "nan"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_params_check"
# new = '''
# from_end = lambda node, dims: [dim % node.meta["val"].dim() - node.meta["val"].dim() for dim in dims]
# if any(from_end(amax, amax.args[1]) != [-1] for amax in filter_nodes(match.nodes, aten.amax.default)):
#     return False
# permutes = filter_nodes(match.nodes, aten.permute.default)
# first = [p for p in permutes if p.args[0] in [match.kwargs[name] for name in ("query", "key", "value")]]
# second = [p for p in permutes if p.args[0] in first]
# if second and any(from_end(p, p.args[1]) != [-4, -2, -3, -1] for p in first):
#     return False
# if any(from_end(p, p.args[1]) != [*range(-len(p.args[1]), -2), -1, -2] for p in second or first):
#     return False
# if not filter_nodes(match.nodes, aten.any.dim):
#     lowest = torch.finfo(match.kwargs["query"].meta["val"].dtype).min if "causal_mask" in match.kwargs else -torch.inf
#     fills = [n for n in filter_nodes(match.nodes, aten.full.default) if filter_nodes(n.users, aten.where.self)]
#     if any(n.args[1] != lowest for n in fills) or any(n.args[1] != 0 for n in filter_nodes(match.nodes, aten.eq.Scalar)):
#         return False
# '''
# ///
