"""A NumPy argument must work under inference mode."""

import numpy as np
import torch


@torch.compile(backend="eager")
def run(array):
    return array + 1


with torch.inference_mode():
    print(run(np.ones(1)))

# /// bug
# title = "the guard on a NumPy argument fails at once under inference mode"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["inference_mode", "numpy"]
# error = "___from_numpy"
#
# [[neutraliser]]
# function = "torch._dynamo.guards:from_numpy"
# new = '''
# if config.fake_tensor_disable_inference_mode and torch.is_inference_mode_enabled():
#     with torch.inference_mode(False):
#         return from_numpy(a)
# '''
# ///
