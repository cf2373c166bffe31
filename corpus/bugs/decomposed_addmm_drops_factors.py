"""The optional pass that decomposes small products must keep addmm's alpha and beta."""
import torch

def affine(offset, row, weight):
    return torch.addmm(offset, row, weight, beta=3, alpha=-2)

offset, row, weight = torch.ones(20), torch.arange(20.0).view(1, 20), torch.eye(20)
options = {"post_grad_fusion_options": {"decompose_mm_pass": {}}}
print(torch.compile(affine, backend="inductor", options=options)(offset, row, weight).tolist())

# /// bug
# title = "the pass that decomposes small products drops addmm's alpha and beta"
# link = "https://github.com/pytorch/pytorch/issues/196577"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["addmm", "alpha|beta"]
# symptom = "has another value"
# same_cause_as = "rewrite_drops_alpha"
# ///
