"""A linear layer of integers compiles when its weights are frozen."""

import torch
import torch._inductor.config

layer = torch.nn.Linear(1, 2, bias=False)
layer.weight = torch.nn.Parameter(torch.ones(2, 1, dtype=torch.int8), requires_grad=False)

with torch._inductor.config.patch(freezing=True), torch.no_grad():
    print(torch.compile(layer, backend="inductor")(torch.ones(1, 1, dtype=torch.int8)).tolist())

# /// bug
# title = "a linear layer of integers fails to compile with freezing"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# error = "reorder_linear_weight: weight's dtype should be float"
#
# [[neutraliser]]
# function = "torch._inductor.pattern_matcher:GraphPatternEntry.apply"
# new = '''
# packs_linear = getattr(self.extra_check, "__name__", "") == "_is_packable_linear"
# if packs_linear and not node.meta["val"].is_floating_point():
#     return
# '''
# ///
