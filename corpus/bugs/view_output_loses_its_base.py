"""A view and its base can both be used after a graph break."""

import torch


@torch.compile(backend="inductor")
def run(t, weight):
    base = t.clone()
    view = base.view(1, 2)
    torch._dynamo.graph_break()
    view.neg_()
    return base + 1, weight * 2


print(run(torch.ones(2), torch.ones(2, requires_grad=True))[0].tolist())

# /// bug
# title = "a view that crosses a graph break with its base cannot be written to"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# error = "does not yet handle non-differentiable view input mutations"
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# old = 'counters["aot_autograd"]["not_ok"] += 1'
# new = '''
# counters["aot_autograd"]["not_ok"] += 1
# import sys
# if "non-differentiable view input mutations" in str(sys.exc_info()[1]):
#     # detach() shares the version counter; a view that Inductor returns does not.
#     roots = [x if x._base is None else x._base for x in example_inputs if torch.is_tensor(x)]
#     for one, two in ((x, y) for x in roots for y in roots if x is not y):
#         if torch._C._is_alias_of(one, two):
#             version = two._version
#             with torch.autograd._unsafe_preserve_version_counter(one):
#                 torch.autograd.graph.increment_version(one)
#                 if two._version == version:
#                     return gm.forward
# '''
# ///
