"""torch.func.vjp compiles. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.vjp(torch.sin, t)[0]


print(run(torch.ones(2)).tolist())

# /// bug
# title = "a torch.func transform fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# error = "tree_flatten of type <class 'torch.Tensor'> is not supported"
# ///
