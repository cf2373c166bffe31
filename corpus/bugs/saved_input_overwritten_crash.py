"""A forward pass may overwrite what only its backward pass would need."""

import torch


@torch.compile(backend="aot_eager")
def run(t, weight):
    t.copy_(t * weight)


t = torch.ones(2)
run(t, torch.full((2,), 3.0, requires_grad=True))
print(t.tolist())

# /// bug
# title = "a forward pass fails to compile for an error that only its backward pass would raise"
# link = "https://github.com/pytorch/pytorch/issues/104943"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# error = "raised: RuntimeError: one of the variables needed for gradient computation has been modified"
# other_errors = ["raised: RuntimeError: derivative for aten::"]
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# old = 'counters["aot_autograd"]["not_ok"] += 1'
# new = '''
# counters["aot_autograd"]["not_ok"] += 1
# import sys
# reasons = ("needed for gradient computation has been modified", "derivative for aten::")
# if any(reason in str(sys.exc_info()[1]) for reason in reasons):
#     return gm.forward
# '''
# ///
