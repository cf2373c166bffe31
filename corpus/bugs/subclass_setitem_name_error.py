"""An element of a computed subclass tensor can be assigned to."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t):
    copy = t.clone()
    copy[0] = 2
    return copy


print(run(torch.ones(2).as_subclass(Tagged)).tolist())

# /// bug
# title = "assigning to an element of a subclass tensor raises NameError"
# link = "https://github.com/pytorch/pytorch/issues/193933"
# versions = ["2.14"]
# stage = "capture"
# severity = "loud"
# error = "name '__subclass_Tensor_"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.tensor:TensorVariable._sync_if_inplace_mutation"
# old = "self.synchronize_attributes(tx)"
# new = '''
# class_before = self.class_type
# self.synchronize_attributes(tx)
# if isinstance(self, variables.torch_function.TensorWithTFOverrideVariable):
#     self.class_type = class_before
# '''
# ///
