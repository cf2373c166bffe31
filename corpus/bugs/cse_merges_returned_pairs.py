"""Two calls of an operator with several results give separate tensors, even if they are equal."""

import torch


@torch.compile(backend="aot_eager")
def run(scores, weight):
    return scores.sort().values, scores.sort().values, weight * 2


first, second, _ = run(torch.tensor([2.0, 1.0]), torch.ones(1, requires_grad=True))
first.zero_()
print(second.tolist())

# /// bug
# title = "in a graph for training, two equal calls of an operator with several results return the same tensors"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "medium"
# needs = ["sort|topk|kthvalue|mode|median|max|min|cummax|cummin|aminmax|var_mean|std_mean"]
# symptom = "shares memory"
#
# [[neutraliser]]
# function = "torch._functorch.compile_utils:fx_graph_cse"
# old = "or n in nodes_that_alias_outputs"
# new = '''
# or n in nodes_that_alias_outputs
# or (isinstance(n.meta.get("val"), (tuple, list)) and nodes_that_alias_outputs & {*n.users})
# '''
# ///
