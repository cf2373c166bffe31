"""An element of a computed subclass tensor can be assigned to."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t):
    copy = t.clone()
    copy[0] = 2
    return copy


print(run(torch.ones(2).as_subclass(Tagged)).tolist())

# /// bug
# title = "assigning to an element of a subclass tensor raises NameError"
# link = "https://github.com/pytorch/pytorch/issues/193933"
# versions = ["2.14"]
# stage = "capture"
# error = "name '__subclass_Tensor_"
# ///
