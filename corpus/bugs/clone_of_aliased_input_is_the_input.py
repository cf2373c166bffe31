"""A clone is a new tensor, also after a write to another input that shares the memory."""

import torch


@torch.compile(backend="inductor")
def run(whole, flat):
    flat.add_(1)
    return whole.clone()


whole = torch.ones(3)
snapshot = run(whole, whole.view(-1))
whole.zero_()
print(snapshot.tolist())

# /// bug
# title = "the clone of an input is that input, after a write to another that shares its memory"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["clone", "in place", "view|reshape|flatten|squeeze|unsqueeze|t|T|mT|transpose|permute"]
# symptom = "result shares memory differently"
# spare = 1
# same_cause_as = "copied_back_result_aliases_input"
# ///
