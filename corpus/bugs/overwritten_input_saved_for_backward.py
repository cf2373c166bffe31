"""The gradient of a product with the clone of an input uses the values from before that input was overwritten."""
import torch

def step(weight, state):
    out = weight * state.clone()
    state.add_(10)
    return out

weight, state = torch.ones(3, requires_grad=True), torch.arange(3.0)
torch.compile(step, backend="inductor")(weight, state).sum().backward()
print(weight.grad.tolist())

# /// bug
# title = "backward recomputes from an input that the forward pass has overwritten"
# link = "https://github.com/pytorch/pytorch/pull/197039"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "aten"
# severity = "high"
# needs = ["in place", "backward", "clone|to|mul"]
# symptom = "gradient has another value|backward pass raises RuntimeError"
#
# [[neutraliser]]
# function = "torch._functorch.partitioners:min_cut_rematerialization_partition"
# old = "bw_module = reordering_to_mimic_autograd_engine(bw_module)"
# new = '''
# from torch._inductor.fx_utils import get_node_storage as storage_of
# def copied_into(module):
#     return {n.args[0].name for n in module.graph.find_nodes(op="call_function", target=aten.copy_.default)}
# replayed = [getattr(d, "mutated_input", None) for d in joint_graph.output_node().meta.get("desc", ())]
# overwritten = {
#     storage_of(n)
#     for n in joint_graph.find_nodes(op="placeholder")
#     if n.name in copied_into(fw_module) or n.meta.get("desc", False) in replayed
#     if n.name not in copied_into(bw_module)
# } - {None}
# results = list(fw_module.graph.output_node().args[0])
# end = next(n for n in fw_module.graph.nodes if n.op == "output" or n.target is aten.copy_.default)
# for at, saved in list(enumerate(results))[num_fwd_outputs:]:
#     if storage_of(saved) in overwritten and saved < end:
#         with fw_module.graph.inserting_before(end):
#             results[at] = fw_module.graph.call_function(aten.clone.default, (saved,))
#         results[at].meta["val"] = saved.meta["val"].detach().clone()
#         fw_module.graph.output_node().args = (tuple(results),)
#         fw_module.recompile()
# bw_module = reordering_to_mimic_autograd_engine(bw_module)
# '''
# ///
