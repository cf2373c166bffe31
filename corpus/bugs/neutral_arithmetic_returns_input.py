"""A product with 1 is a new tensor, which can be changed without changing the input."""

import torch


@torch.compile(backend="inductor")
def run(t, scale):
    return t * scale


t = torch.ones(2)
run(t, 1).add_(5)
print(t.tolist())

# /// bug
# title = "x + 0, x - 0, x * 1 and x / 1 return x itself"
# link = "https://github.com/pytorch/pytorch/issues/197893"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# needs = ["add|sub|mul|div"]
# symptom = "result shares memory differently"
# spare = 1
# ///
