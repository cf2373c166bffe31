"""An attribute can be assigned before a cond and after it."""

import types

import torch


@torch.compile(backend="eager")
def run(t, state):
    state.started = True
    t = torch.cond(t.sum() > 0, torch.sin, torch.cos, (t,))
    state.steps = 1
    return t


state = types.SimpleNamespace(steps=0)
run(torch.ones(2), state)
print(state.steps)

# /// bug
# title = "an assignment to an attribute is lost after cond or while_loop if the object was used before"
# link = "https://github.com/pytorch/pytorch/pull/195954"
# versions = ["2.14"]
# stage = "capture"
# severity = "medium"
# needs = ["cond|while_loop|scan|map"]
# symptom = "argument has|reachable state has"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.higher_order_ops:trace_hop_function"
# old = "tx.output.side_effects = prev_side_effects"
# new = '''
# # The objects' dicts keep a reference to the table, so it has to stay the same object.
# vars(tx.output.side_effects).update(vars(prev_side_effects))
# '''
# ///
