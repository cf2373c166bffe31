"""A generator of random numbers can be seeded with an argument that changes."""

import random

import torch


@torch.compile(backend="eager")
def run(x, seed):
    return x + random.Random(seed).randint(0, 99)


for seed in (2, 3):
    print(run(torch.zeros(1), seed).tolist())

# /// bug
# title = "seeding the random module fails once the seed has become symbolic"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["seed|Random"]
# error = "SymNodeVariable() is not a constant"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:RandomClassVariable.call_function"
# new = '''
# from torch._dynamo.utils import specialize_symnode
# args = [specialize_symnode(x) for x in args]
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.base:Method.__call__"
# new = '''
# if type(vt).__name__ == "RandomVariable" and name == "seed":
#     from torch._dynamo.utils import specialize_symnode
#     args = [specialize_symnode(x) for x in args]
# '''
# ///
