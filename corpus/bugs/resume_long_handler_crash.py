"""A graph break in two nested try blocks compiles. The bug needs bytecode of just this length."""

import torch

@torch.compile(backend='eager')
def step(x, x2):
    try:
        x.sum().clone()
        try:
            torch._dynamo.graph_break()
        except Exception:
            if x.sum():
                cursor = map(sum)
                torch.ones()
                list(cursor.clone())
                torch.ones()
                torch.ones()
            else:
                torch.ones(2)
                torch._dynamo.graph_break()
                torch.ones(2)
                x2.sum()
                torch.ones(2)
    except Exception as e:
        pass
    ()

print(step(torch.ones(2), 2))

# /// bug
# title = "a graph break in nested try blocks fails to compile at some lengths of the handler"
# versions = ["2.11", "2.14"]
# oldest_python = "3.11"
# newest_python = "3.11"
# stage = "capture"
# severity = "loud"
# error = "exception table entry start instruction has no offset"
#
# [[neutraliser]]
# function = "torch._dynamo.bytecode_transformation:compute_exception_table"
# new = "update_offsets(instructions)"
# ///
