"""Complex tensors without elements can be combined like any others."""

import torch


@torch.compile(backend="inductor")
def run(x, y):
    return torch.logaddexp(x, y)


x, y = torch.ones(0, 1, 3, dtype=torch.cfloat), torch.ones(0, 10, 3, dtype=torch.cfloat)
print(run(x, y).shape)

# /// bug
# title = "a sum of complex intermediates without elements fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["logaddexp|add"]
# error = "must be 1 to view Float as ComplexFloat"
# other_errors = ["must be 1 to view Double as ComplexDouble"]
#
# [[neutraliser]]
# function = "torch._inductor.decomposition:add"
# new = '''
# from torch.fx.experimental.symbolic_shapes import statically_known_true as is_known
# if any(torch.is_tensor(term) and is_known(term.numel() == 0) for term in (x, y)):
#     return NotImplemented
# '''
# ///
