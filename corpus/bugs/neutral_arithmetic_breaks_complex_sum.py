"""A broadcast complex term that is scaled by 1 must be addable to another."""
import torch

def shifted(offset, signal, gain):
    return gain * offset.expand_as(signal) + signal

offset, signal = torch.tensor(1j), torch.tensor([1 + 2j, 3 + 4j])
print(torch.compile(shifted, backend="inductor")(offset, signal, 1).tolist())

# /// bug
# title = "x * 1 is dropped although it makes a complex x dense, so that a sum with it fails to compile"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["add|addr|mul"]
# error = "must be 1 to view Complex"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.joint_graph:remove_no_ops"
# old = "if is_mutated(replacement):"
# new = '''
# before, after = replacement.meta.get("val"), node.meta["val"]
# if fake_tensors_eq(before, after) and after.is_complex() and after.ndim:
#     if statically_known_true(after.stride(-1) == 1) and not statically_known_true(before.stride(-1) == 1):
#         return
# if is_mutated(replacement):
# '''
# ///
