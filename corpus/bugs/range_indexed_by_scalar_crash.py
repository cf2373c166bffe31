"""A tensor can index a range, also if scalar outputs are captured."""

import torch

torch._dynamo.config.capture_scalar_outputs = True


@torch.compile(backend="eager")
def run(x):
    return range(0, 30, 10)[x.argmax()]


print(run(torch.tensor([1.0, 3.0, 2.0])))

# /// bug
# title = "a range cannot be indexed by a tensor when scalar outputs are captured"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["range", "getitem", "capture_scalar_outputs"]
# error = "SymNodeVariable() is not a constant"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.lists:RangeVariable.getitem_const"
# old = "i = pynumber_index(tx, arg)"
# new = '''
# i = pynumber_index(tx, arg)
# if not i.is_python_constant():
#     unimplemented(gb_type="Symbolic index of a range", context="", explanation="", hints=[])
# '''
# ///
