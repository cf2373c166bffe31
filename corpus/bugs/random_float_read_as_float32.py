"""A tensor that is scaled by a number from the random module is scaled by that number."""

import random

import torch


@torch.compile(backend="inductor")
def run(x):
    return x * random.random()


random.seed(0)
print(run(torch.arange(4.0)).tolist())

# /// bug
# title = "a float from the random module is passed as float64 and read as float32, which gives garbage"
# link = "https://github.com/pytorch/pytorch/issues/198187"
# versions = ["2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["random|uniform"]
# any_operator = true
# symptom = "another value"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:VariableBuilder.wrap_unspecialized_primitive"
# old = "wrapped_value = torch.tensor(value)"
# new = "wrapped_value = torch.tensor(value, dtype=torch.float64 if type(value) is float else None)"
# ///
