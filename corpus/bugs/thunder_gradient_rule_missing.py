"""remainder works beside a result that needs a gradient. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t, weight):
    return t.remainder(2), weight * 2


print(run(torch.ones(2), torch.ones(2, requires_grad=True))[0].tolist())

# /// bug
# title = "an operator without a gradient rule, such as remainder or round, fails in a graph that needs gradients"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "Failed to find a gradient transform for bound symbol"
#
# [[neutraliser]]
# function = "thunder.transforms.autodiff:grad_transform_on_trace"
# old = "utils.check(not bsym.sym.is_prim,"
# new = '''
# # The splitter has kept away those whose arguments need a gradient.
# if bsym.sym.is_prim:
#     self.add_processed_bsyms([bsym.from_bsym()])
#     self.set_result(bsym.output)
#     return
# utils.check(not bsym.sym.is_prim,
# '''
# ///
