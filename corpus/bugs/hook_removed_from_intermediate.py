"""A hook on a computed tensor can be removed again."""

import torch


@torch.compile(backend="eager")
def run(t):
    copy = t.clone()
    copy.register_hook(lambda grad: grad + 1).remove()
    return copy


print(run(torch.ones(1, requires_grad=True)).tolist())

# /// bug
# title = "removing a hook from a computed tensor fails to compile"
# versions = ["2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# error = "idx must not be None for hook removal"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.tensor:TensorVariable._method_register_hook"
# old = "self.synchronize_attributes(tx)"
# new = '''
# self.synchronize_attributes(tx)
# return variables.RemovableHandleVariable(variables.base.ValueMutationNew(), hooked_proxy.node)
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.variables.user_defined:RemovableHandleVariable.remove"
# new = '''
# if isinstance(self.idx, torch.fx.Node):
#     from operator import getitem
#     self.idx.target, self.idx.args = getitem, (self.idx.args[:1], 0)
#     self.idx = self.REMOVED
# '''
# ///
