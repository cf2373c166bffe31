"""Under any memory budget, the gradient of dropout must use the mask that the forward pass drew."""
import torch
import torch._functorch.config
import torch.nn.functional as F

torch._functorch.config.activation_memory_budget = 0.0

def thinned(x):
    return F.dropout(x, 0.5)

torch.manual_seed(0)
x = torch.ones(64, requires_grad=True)
kept = torch.compile(thinned, backend="inductor")(x)
kept.sum().backward()
print("same mask:", torch.equal(kept, x.grad))

# /// bug
# title = "under a memory budget, backward draws another dropout mask"
# link = "https://github.com/pytorch/pytorch/issues/190758"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "aten"
# severity = "high"
# needs = ["dropout", "activation_memory_budget"]
#
# [[neutraliser]]
# function = "torch._functorch.partitioners:min_cut_rematerialization_partition"
# old = "saved_sym_nodes = list("
# new = '''
# if memory_budget < 1:
#     draws = [n for n in node_info.required_fw_nodes if is_rng_op(n) and not must_recompute(n)]
#     parts = [user for n in draws for user in n.users if user.target is operator.getitem]
#     drawn = [n for n in draws + parts if isinstance(n.meta.get("val"), torch.Tensor)]
#     saved_values = list(dict.fromkeys([*saved_values, *drawn]))
# saved_sym_nodes = list(
# '''
# ///
