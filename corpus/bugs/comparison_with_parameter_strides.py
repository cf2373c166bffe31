"""Python reflects a comparison with a Parameter on its right, so the result has that one's layout."""

import torch

limit = torch.nn.Parameter(torch.ones(3, 2).mT)


@torch.compile(backend="aot_eager")
def run(t):
    return t <= limit


print(run(torch.ones(2, 3)).stride())

# /// bug
# title = "a comparison with a Parameter on its right does not follow that Parameter's layout"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "low"
# needs = ["lt|le|gt|ge|eq|ne"]
# symptom = "strides"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable._handle_insert_op_in_graph"
# new = '''
# mirrored = {operator.lt: operator.gt, operator.le: operator.ge, operator.eq: operator.eq,
#             operator.gt: operator.lt, operator.ge: operator.le, operator.ne: operator.ne}
# types_of_args = [isinstance(x, TensorVariable) and x.python_type() for x in args]
# if self.fn in mirrored and types_of_args == [torch.Tensor, torch.nn.Parameter]:
#     return BuiltinVariable(mirrored[self.fn])._handle_insert_op_in_graph(tx, args[::-1], kwargs)
# '''
# ///
