"""The clone of a result that backward needs may be written to."""
import torch

def scores(logits):
    return logits.log_softmax(-1).clone()

logits = torch.zeros(2, 16, requires_grad=True)
out = torch.compile(scores, backend="inductor")(logits)
out.mul_(2)
out[0, 0].backward()
print(logits.grad[0, :2].tolist())

# /// bug
# title = "the clone of a result that backward needs is removed, so that a write to it breaks backward"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["clone", "backward"]
# error = "has been modified by an inplace operation"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:remove_noop_ops"
# old = "node_is_view = node_storage == src_storage"
# new = '''
# node_is_view = node_storage == src_storage
# returned = not node_is_view and node_storage in output_storages
# if returned and node.meta.get("partitioner_tag") == "is_forward" and any(
#     src_storage in map(get_node_storage, user.all_input_nodes)
#     for user in graph.nodes
#     if user.meta.get("partitioner_tag") == "is_backward"
# ):
#     continue
# '''
# ///
