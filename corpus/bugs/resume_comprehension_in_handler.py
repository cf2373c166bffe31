"""A comprehension in an except block may hold a graph break."""

import torch


@torch.compile(backend="eager")
def run(x):
    try:
        raise ValueError
    except ValueError:
        numbers = [item.item() for item in x]
    return numbers


print(run(torch.ones(2)))

# /// bug
# title = "a graph break in or after a comprehension in an except block fails to compile"
# versions = ["2.14"]
# oldest_python = "3.12"
# stage = "capture"
# severity = "loud"
# needs = ["comprehension", "except"]
# error = "KeyError: Instruction"
#
# [[neutraliser]]
# function = "torch._dynamo.comprehension_graph_break:maybe_setup_comprehension_speculation"
# old = "if can_speculate and tx.parent is not None:"
# new = '''
# after = tx.instructions[_find_comprehension_end_for_ip(tx) + 1 :]
# if "JUMP_FORWARD" in [x.opname for x in after[:2]]:
#     can_speculate = False  # The code that cleans up after an error lies before the stores.
# if can_speculate and tx.parent is not None:
# '''
# ///
