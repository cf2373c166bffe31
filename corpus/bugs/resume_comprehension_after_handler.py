"""A comprehension that follows a handled exception may hold a graph break."""

import torch


@torch.compile(backend="eager")
def run(x):
    try:
        raise ValueError
    except ValueError:
        pass
    numbers = [item.item() for item in x]
    return numbers


print(run(torch.ones(2)))

# /// bug
# title = "a graph break in a comprehension after an except block fails to compile"
# versions = ["2.14", "2.16"]
# oldest_python = "3.12"
# stage = "capture"
# severity = "loud"
# needs = ["comprehension", "except"]
# error = "KeyError: Instruction"
# same_cause_as = "resume_comprehension_in_handler"
# ///
