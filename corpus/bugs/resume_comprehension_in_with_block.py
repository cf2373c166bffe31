"""A comprehension may branch on a tensor inside no_grad inside try."""

import torch


@torch.compile(backend="eager")
def run(t):
    try:
        with torch.no_grad():
            return [row if t.sum() else -row for row in t]
    finally:
        pass


print(run(torch.ones(2)))

# /// bug
# title = "a graph break in a comprehension garbles the with block around it"
# versions = ["2.11", "2.14"]
# oldest_python = "3.12"
# stage = "capture"
# severity = "loud"
# needs = ["comprehension", "with", "graph break"]
# error = "positional argument"
# symptom = "raises TypeError"
#
# [[neutraliser]]
# function = "torch._dynamo.comprehension_graph_break:maybe_setup_comprehension_speculation"
# old = "and not tx.one_graph"
# new = '''
# and not tx.one_graph
# and sum(type(x).__name__ == "WithExitFunctionVariable" for x in tx.stack) <= len(tx.block_stack)
# '''
# ///
