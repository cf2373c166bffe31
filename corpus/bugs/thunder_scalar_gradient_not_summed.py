"""The sum of a tensor that needs a gradient can be added to a matrix. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(matrix, weight):
    return matrix + weight.sum()


print(run(torch.ones(2, 2), torch.ones(2, requires_grad=True)).tolist())

# /// bug
# title = "adding a sum that needs a gradient to a matrix fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "expand: the requested shape has too few dimensions"
#
# [[neutraliser]]
# function = "thunder.transforms.autodiff:grad_transform_on_trace"
# old = "new_grad = nbsym.args[1]"
# new = '''
# new_grad = nbsym.args[1]
# if isinstance(p, TensorProxy) and p.ndim == 0 and getattr(new_grad, "ndim", 0):
#     new_grad = self.add_bsyms_from_function(ltorch.sum, new_grad, tags={BoundSymbolTag.BACKWARD})
# '''
# ///
