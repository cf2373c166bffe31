"""A subclass tensor that is computed under enable_grad keeps its history, whatever the caller's grad mode."""

import torch


class Tagged(torch.Tensor):
    pass


@torch.compile(backend="eager")
def run(t, weight):
    with torch.enable_grad():
        return t * weight


weight = torch.ones(2, requires_grad=True)
with torch.no_grad():
    out = run(torch.ones(2).as_subclass(Tagged), weight)
out.sum().backward()
print(weight.grad)

# /// bug
# title = "a subclass result that is computed under enable_grad is cut off from its history under an outer no_grad"
# versions = ["2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["as_subclass", "enable_grad|set_grad_enabled"]
# symptom = "has other members|gradient"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch_function:TensorWithTFOverrideVariable.from_tensor_var"
# old = "var.install_global(tx)"
# new = '''
# var.install_global(tx)
# var.proxy.node.meta["wrapped_with_grad"] = torch.is_grad_enabled()
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.codegen:PyCodegen.__call__"
# old = 'lambda: self.load_import_from(utils.__name__, "to_subclass")'
# new = '''
# lambda: output.append(self.create_load_const_unchecked(torch.enable_grad()(utils.to_subclass)))
# if value.proxy.node.meta.get("wrapped_with_grad") and not torch.is_grad_enabled()
# else self.load_import_from(utils.__name__, "to_subclass")
# '''
# ///
