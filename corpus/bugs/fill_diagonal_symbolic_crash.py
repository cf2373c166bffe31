"""fill_diagonal_ works on an argument of dynamic size while another is one of its rows."""

import torch


@torch.compile(backend="aot_eager", dynamic=True)
def run(matrix, row):
    matrix.fill_diagonal_(2.0)
    return row + 1


matrix = torch.ones(2, 2)
print(run(matrix, matrix[:1]).tolist())

# /// bug
# title = "fill_diagonal_ on one of two overlapping inputs fails with dynamic shapes"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# needs = ["fill_diagonal"]
# error = "Cannot call numel() on tensor with symbolic"
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# old = 'counters["aot_autograd"]["not_ok"] += 1'
# new = '''
# counters["aot_autograd"]["not_ok"] += 1
# import sys
# import traceback
# if "on tensor with symbolic sizes" in str(sys.exc_info()[1]):
#     if any(x.name == "compute_overlapping_inputs" for x in traceback.extract_tb(sys.exc_info()[2])):
#         return gm.forward
# '''
# ///
