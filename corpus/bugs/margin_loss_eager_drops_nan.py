"""A margin loss treats a NaN score in the same way, whether it is compiled or not."""

import torch
import torch.nn.functional as F


@torch.compile(backend="aot_eager_decomp_partition")
def run(scores, label, labels):
    return F.multi_margin_loss(scores, label), F.multilabel_margin_loss(scores, labels)


scores = torch.tensor([[0.5, torch.nan, 1.0]])
print(run(scores, torch.tensor([0]), torch.tensor([[0, -1, -1]])))

# /// bug
# title = "eager's margin losses drop a NaN score, which the compiled ones pass on"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager_decomp_partition"
# stage = "aten"
# severity = "low"
# needs = ["multi_margin_loss|multilabel_margin_loss"]
# symptom = "another value"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:multi_margin_loss"
# old = "z.clamp_min(0)"
# new = "torch.where(z.isnan(), 0, z).clamp_min(0)"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:multilabel_margin_loss_forward"
# old = "z.clamp_min(0)"
# new = "torch.where(z.isnan(), 0, z).clamp_min(0)"
# ///
