"""scatter_ can write through a reshape and a transpose."""

import torch


@torch.compile(backend="aot_eager")
def run(t, index):
    rows = t * 2
    view = rows.view(3, 4, 3).transpose(0, 1)
    view.scatter_(1, index, 2)
    return view


print(run(torch.ones(12, 3, requires_grad=True), torch.tensor([[[1, 0, 0]]])).tolist())

# /// bug
# title = "scatter_ into a transposed view of a reshaped tensor fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# needs = ["in place"]
# any_operator = true
# error = "Cannot view a tensor with shape"
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# old = 'counters["aot_autograd"]["not_ok"] += 1'
# new = '''
# counters["aot_autograd"]["not_ok"] += 1
# import sys
# import traceback
# if "Cannot view a tensor with shape" in str(sys.exc_info()[1]):
#     called = [frame.f_locals.get("func") for frame, _ in traceback.walk_tb(sys.exc_info()[2])]
#     if any(isinstance(op, torch._ops.OpOverload) and op._schema.is_mutable for op in called):
#         return gm.forward
# '''
# ///
