"""In an exported program, no gradient flows through a no_grad block inside autocast."""
import torch

class Model(torch.nn.Module):
    def forward(self, x):
        with torch.autocast("cpu", torch.bfloat16):
            with torch.no_grad():
                scale = x * 2
            return x * scale

x = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
program = torch.export.export(Model(), (x,))
program.module()(x).sum().backward()
print(x.grad.tolist())

# /// bug
# title = "export loses a no_grad block that is inside autocast"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "export"
# stage = "capture"
# severity = "high"
# needs = ["autocast", "no_grad|enable_grad|set_grad_enabled"]
# symptom = "has another value|requires_grad"
#
# [[neutraliser]]
# function = "torch._export.passes.replace_set_grad_with_hop_pass:_is_set_grad_enabled_sub_mod"
# new = '''
# if node.op == "call_module":
#     part = getattr(node.graph.owning_module, node.target).graph
#     # A part that starts inside autocast enters it anew before it sets the grad mode.
#     enters = part.find_nodes(op="call_function", target=torch.amp._enter_autocast)
#     modes = part.find_nodes(op="call_function", target=torch._C._set_grad_enabled)
#     if enters and modes and enters[0] < modes[0]:
#         return not omit_if_same_with_ambient or modes[0].args[0] != torch.is_grad_enabled()
# '''
# ///
