"""In an exported program, no gradient flows through a cond in a no_grad block."""

import torch


class Model(torch.nn.Module):
    def forward(self, x):
        with torch.no_grad():
            scale = torch.cond(x.sum() > 0, lambda x: x * 2, lambda x: x * 3, (x,))
        return x * scale


x = torch.tensor([1.0, 2.0], requires_grad=True)
program = torch.export.export(Model(), (x,))
program.module()(x).sum().backward()
print(x.grad.tolist())

# /// bug
# title = "export loses a no_grad block that holds a cond"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "export"
# stage = "capture"
# severity = "high"
# needs = ["cond|while_loop", "no_grad|enable_grad|set_grad_enabled"]
# symptom = "has another value|requires_grad"
#
# [[neutraliser]]
# function = "torch._export.passes.replace_set_grad_with_hop_pass:_is_set_grad_enabled_sub_mod"
# old = 'node.op != "placeholder"'
# new = 'node.op not in ("placeholder", "get_attr")'
#
# [[neutraliser]]
# function = "torch._export.passes.replace_set_grad_with_hop_pass:_replace_with_hop"
# old = "_replace_with_hop_helper(node, set_grad_node, wrap_with_set_grad_enabled)"
# new = '''
# branches = dict(sub_gm.named_children())
# _replace_with_hop_helper(node, set_grad_node, wrap_with_set_grad_enabled)
# gm.delete_all_unused_submodules = lambda: None  # It takes the block's branches for unused.
# for name, branch in branches.items():
#     setattr(sub_gm, name, branch)
# '''
# ///
