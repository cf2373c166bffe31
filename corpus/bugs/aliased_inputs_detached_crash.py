"""An argument can be written to while another is a detached leaf on the same memory."""

import torch


@torch.compile(backend="aot_eager")
def run(a, b):
    a.add_(b)


t = torch.ones(2)
run(t, t.detach().requires_grad_())
print(t.tolist())

# /// bug
# title = "writing to an input that shares memory with a detached one fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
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
#                 if two._version != version:
#                     return gm.forward
# '''
# ///
