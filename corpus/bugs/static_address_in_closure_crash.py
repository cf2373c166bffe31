"""A tensor with a static address can be held by a closure across a graph break."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(cache, t):
    torch._dynamo.graph_break()
    return (lambda: cache + t)()


cache = torch.ones(2)
torch._dynamo.mark_static_address(cache, guard=True)
print(run(cache, torch.ones(2)).tolist())

# /// bug
# title = "a tensor with a guarded static address fails when a closure holds it at a graph break"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["mark_static_address"]
# error = "'FakeRootModule' object has no attribute"
#
# [[neutraliser]]
# function = "torch._dynamo.output_graph:OutputGraph.compile_and_call_fx_graph"
# new = '''
# root.add_nn_modules({name: x for name, x in self.nn_modules.items() if not hasattr(root, name)})
# '''
# ///
