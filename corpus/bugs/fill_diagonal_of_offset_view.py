"""fill_diagonal_ works on an argument that starts in the middle of its storage."""

import torch


@torch.compile(backend="aot_eager")
def run(t):
    t.fill_diagonal_(2.0)


batch = torch.zeros(2, 2, 2)
run(batch[1])
print(batch.tolist())

# /// bug
# title = "fill_diagonal_ on an input with a storage offset fails to compile"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# error = "as_strided_scatter: sizes"
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# old = 'counters["aot_autograd"]["not_ok"] += 1'
# new = '''
# counters["aot_autograd"]["not_ok"] += 1
# import sys
# if "as_strided_scatter: sizes" in str(sys.exc_info()[1]):
#     return gm.forward
# '''
# ///
