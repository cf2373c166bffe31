"""A no_grad object has no effect until it is entered."""

import torch


@torch.compile(backend="eager")
def run(x):
    manager = torch.no_grad()
    torch._dynamo.graph_break()
    doubled = x * 2
    with manager:
        return doubled, x + 1


print(run(torch.ones(2, requires_grad=True))[0].requires_grad)
print(torch.is_grad_enabled())

# /// bug
# title = "a no_grad or enable_grad object takes effect at a graph break, before it is entered"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["no_grad|enable_grad", "with", "graph break"]
# symptom = "torch's grad mode|requires_grad"
# spare = 1
#
# [[neutraliser]]
# function = "torch._dynamo.variables.ctx_manager:GradModeVariable.create"
# old = "return var"
# new = '''
# if not initialized:
#     var.target_values, var.waiting = [], target_value
# return var
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.ctx_manager:GradModeVariable.enter"
# new = "self.target_values = self.target_values or [self.waiting]"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.ctx_manager:GradModeVariable.fn_name"
# new = '''
# if not self.target_values:
#     return "enable_grad" if self.waiting else "no_grad"
# '''
# ///
