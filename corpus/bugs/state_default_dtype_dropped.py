"""set_default_dtype takes effect, in the function and after it."""

import torch


@torch.compile(backend="aot_eager")
def run():
    torch.set_default_dtype(torch.float64)
    return torch.full((2,), 0.5)


print(run().dtype, torch.get_default_dtype())

# /// bug
# title = "set_default_dtype inside a graph has no effect"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "high"
# needs = ["set_default_dtype"]
# any_operator = true
# symptom = "default dtype has another value|another dtype"
# spare = 4
#
# [[neutraliser]]
# function = "torch._dynamo.variables.torch:TorchInGraphFunctionVariable.call_function"
# new = '''
# if self.value is torch.set_default_dtype or self.value is torch._C._set_default_dtype:
#     unimplemented(gb_type="set_default_dtype", context="", explanation="A graph cannot hold it.", hints=[])
# '''
# ///
