"""A number from the random module is promoted like any Python number."""

import random

import torch


@torch.compile(backend="eager")
def run(x):
    return x.sum() + random.random()


random.seed(0)
print(run(torch.ones(2)).dtype)

# /// bug
# title = "a number from the random module makes an integer or scalar tensor float64"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["random|uniform|randint|randrange"]
# symptom = "another dtype"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builtin:BuiltinVariable._handle_insert_op_in_graph"
# new = '''
# drawn = [x for x in args if isinstance(x, variables.UnspecializedPythonVariable)]
# others = [x for x in args if x.is_tensor() and not any(x is y for y in drawn)]
# if len(drawn) == len(others) == 1 and self.fn is not operator.getitem:
#     from torch._dynamo.variables.builder import wrap_fx_proxy as wrap
#     number, other = drawn[0].raw_value, others[0].as_proxy().node.meta["example_value"]
#     is_whole = not (other.dtype.is_floating_point or other.dtype.is_complex)
#     if type(number) is float and is_whole or type(number) in (int, float) and other.ndim == 0:
#         dtype = torch.get_default_dtype() if type(number) is float and is_whole else other.dtype
#         if dtype is not torch.bool:
#             cast = tx.output.create_proxy("call_method", "to", (drawn[0].as_proxy(), dtype), {})
#             args = [wrap(tx, cast) if x is drawn[0] else x for x in args]
# '''
# ///
