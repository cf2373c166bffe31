"""Under no_grad, a Function that passes its input on gives a result that needs no gradient."""

import torch


class ReverseGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx, t):
        return t

    @staticmethod
    def backward(ctx, grad):
        return -grad


@torch.compile(backend="eager")
def run(t):
    return t.sum(), ReverseGradient.apply(t)


with torch.no_grad():
    print(run(torch.ones(2, requires_grad=True))[1].requires_grad)

# /// bug
# title = "without gradients, a Function that returns its input gives that very tensor and not a detached view"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["Function", "apply"]
# unless = ["mark_non_differentiable"]
# symptom = "another type|requires_grad"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.misc:AutogradFunctionVariable.call_apply"
# old = "return fn_vt.call_function(tx, args, kwargs)"
# new = '''
# def renewed(out):
#     if not (any(out is x or out is x.unwrap() for x in args) and out.is_tensor()):
#         return out
#     if out.requires_grad:
#         return out.call_method(tx, "detach", [], {})
#     return out.call_method(tx, "view_as", [out], {})
# result = fn_vt.call_function(tx, args, kwargs)
# if any("mark_dirty" in x.__code__.co_names for x in (fn, self.fn_cls.setup_context)):
#     return result
# if type(result) is variables.TupleVariable:
#     return variables.TupleVariable([renewed(x) for x in result.items])
# return renewed(result)
# '''
# ///
