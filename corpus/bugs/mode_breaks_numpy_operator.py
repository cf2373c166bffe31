"""Arithmetic on a NumPy array is not the business of a function mode."""

import numpy as np
import torch


class Forward(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


@torch.compile(backend="eager")
def run(array):
    return array + 1


with Forward():
    print(run(np.ones(1)))

# /// bug
# title = "arithmetic on a NumPy array fails under a function mode"
# link = "https://github.com/pytorch/pytorch/issues/140884"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# stage = "capture"
# severity = "loud"
# error = "'ndarray' object has no attribute"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable._handle_insert_op_in_graph"
# old = "if can_dispatch_torch_function(tx, args, kwargs):"
# new = '''
# kinds = {isinstance(x, variables.NumpyNdarrayVariable) for x in args if isinstance(x, TensorVariable)}
# if kinds != {True} and can_dispatch_torch_function(tx, args, kwargs):
# '''
# ///
