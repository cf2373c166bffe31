"""The result of cat has memory of its own, also under the optional passes that merge a split with a cat."""
import torch

def brightened(image):
    return torch.cat(image.split([2, 2], dim=1), dim=1).add_(10)

image = torch.zeros(2, 4)
options = {"pre_grad_fusion_options": {"normalization_pass": {}, "split_cat_pass": {}}}
torch.compile(brightened, backend="inductor", options=options)(image)
print(image.tolist())

# /// bug
# title = "the passes that merge a split with a cat return the input, which a later write then changes"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["cat|stack", "split|unbind|chunk", "pre_grad_fusion_options|options"]
# symptom = "shares memory differently|argument has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.pre_grad:pre_grad_passes"
# new = '''
# if config.pre_grad_fusion_options:
#     results = [n.meta.get("example_value") for n in gm.graph.output_node().all_input_nodes]
#     for node in [n for n in gm.graph.nodes if n.target in (torch.cat, torch.stack)]:
#         joined = node.meta.get("example_value")
#         if joined is None:
#             continue
#         returned = any(torch.is_tensor(r) and torch._C._is_alias_of(r, joined) for r in results)
#         if returned or (not joined.is_inference() and joined._version):
#             with gm.graph.inserting_after(node):
#                 own = gm.graph.call_function(torch.clone, (node,))
#             own.meta.update(node.meta)
#             node.replace_all_uses_with(own, lambda user: user is not own)
# '''
# ///
