"""A convolution of an empty batch compiles if it runs eagerly."""

import torch


@torch.compile(backend="eager")
def run(batch, weight):
    return torch.nn.functional.conv2d(batch, weight)


print(run(torch.zeros(0, 1, 2, 2, dtype=torch.float16), torch.ones(1, 1, 2, 2)).shape)

# /// bug
# title = "a convolution of an empty batch is refused for a dtype that eager does not check"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["conv1d|conv2d|conv3d|Conv1d|Conv2d|Conv3d"]
# error = "should be the same"
#
# [[neutraliser]]
# function = "torch._subclasses.fake_impls:conv"
# old = "input_.dtype != weight.dtype"
# new = "input_.dtype != weight.dtype and input_.numel() != 0"
# ///
