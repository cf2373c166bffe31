"""A cast to float64 and back gives a new tensor, also with freezing."""
import torch
import torch._inductor.config

torch._inductor.config.freezing = True

def round_trip(x):
    return x.double().float()

x = torch.ones(2)
with torch.no_grad():
    torch.compile(round_trip, backend="inductor")(x).add_(5)
print(x.tolist())

# /// bug
# title = "with freezing, a cast to a wider float and back returns the input itself"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["freezing", "to|double|float"]
# symptom = "shares memory differently"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.freezing_patterns:same_dtype"
# new = '''
# from torch._inductor.fx_utils import get_node_storage as storage_of
# if storage_of(match.output_node()) in map(storage_of, match.graph.output_node().all_input_nodes):
#     return False
# '''
# ///
