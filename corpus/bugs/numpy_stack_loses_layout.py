"""numpy.stack of a transposed array keeps that array's memory order."""

import numpy as np
import torch


@torch.compile(backend="eager")
def run(array):
    return torch.from_numpy(np.stack([array]))


print(run(np.ones((2, 2)).T).stride())

# /// bug
# title = "numpy.stack does not keep the layout of a transposed array"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "low"
# needs = ["numpy", "stack|concatenate", "t|T|mT|transpose|permute|movedim"]
# symptom = "other strides"
#
# [[neutraliser]]
# function = "torch._numpy._funcs_impl:_concatenate"
# old = "return torch.cat(tensors, axis)"
# new = '''
# joined, order = torch.cat(tensors, axis), []
# # An axis goes before those that have smaller strides in all arrays.
# for dim in range(joined.ndim):
#     place = len(order)
#     for i, other in reversed(list(enumerate(order))):
#         votes = [t.stride(dim) > t.stride(other) for t in tensors
#                  if t.ndim == joined.ndim and t.size(dim) != 1 and t.size(other) != 1]
#         if not all(votes):
#             break
#         place = i if votes else place
#     order.insert(place, dim)
# if order == sorted(order):
#     return joined
# return joined.permute(order).contiguous().permute([order.index(dim) for dim in sorted(order)])
# '''
#
# [[neutraliser]]
# function = "torch._numpy._funcs_impl:stack"
# old = "return torch.stack(tensors, axis=axis)"
# new = "return _concatenate([t.unsqueeze(axis) for t in tensors], axis)"
# ///
