"""while_loop returns what its body last returned, with its subclass."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(x, tagged):
    return torch.while_loop(lambda k, v: k < 3, lambda k, v: (k + 1, tagged + 1), (x.new_zeros(()), x))


print(type(run(torch.ones(2), torch.ones(2).as_subclass(Tagged))[1]).__name__)

# /// bug
# title = "while_loop or cond gives a plain tensor where its body gives a subclass"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["while_loop|cond", "as_subclass"]
# symptom = "has another type"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.higher_order_ops:_call_while_loop"
# old = "return _call_function_and_unflatten_output("
# new = '''
# def with_subclasses(*parts):
#     result = _call_function_and_unflatten_output(*parts)
#     subclass = variables.torch_function.TensorWithTFOverrideVariable
#     if isinstance(result, (ListVariable, TupleVariable)) and len(result.items) == len(body_r.items):
#         for i, (out, last) in enumerate(zip(result.items, body_r.items)):
#             if out.is_tensor() and isinstance(last, subclass):
#                 result.items[i] = subclass.from_tensor_var(tx, out, last.class_type, None)
#     return result
# return with_subclasses(
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.higher_order_ops:CondHigherOrderVariable._call_function"
# old = "return _call_function_and_unflatten_output("
# new = '''
# def with_subclasses(*parts):
#     result = _call_function_and_unflatten_output(*parts)
#     subclass = variables.torch_function.TensorWithTFOverrideVariable
#     def typed(out, yes, no):
#         agree = isinstance(yes, subclass) and yes.python_type() is no.python_type()
#         return subclass.from_tensor_var(tx, out, yes.class_type, None) if agree and out.is_tensor() else out
#     if result.is_tensor():
#         return typed(result, true_r.items[0], false_r.items[0])
#     if isinstance(result, (ListVariable, TupleVariable)) and len(result.items) == len(true_r.items):
#         result.items[:] = map(typed, result.items, true_r.items, false_r.items)
#     return result
# return with_subclasses(
# '''
# ///
