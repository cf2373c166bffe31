"""gather can write to out= when its input has a dynamic size."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t, index, target):
    torch.gather(t, 0, index, out=target)


target = torch.zeros(2)
run(torch.arange(3.0), torch.tensor([2, 1]), target)
print(target.tolist())

# /// bug
# title = "gather with out= fails with dynamic shapes"
# link = "https://github.com/pytorch/pytorch/issues/122773"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["out", "dynamic|mark_dynamic|second call"]
# error = "Cannot call numel() on tensor with symbolic"
#
# [[neutraliser]]
# function = "torch._dynamo.utils:_get_fake_value_impl"
# old = "msg = get_concrete_sizes_from_symints(str(e), fake_mode)"
# new = '''
# if "out" in node.kwargs and "on tensor with symbolic sizes" in str(cause):
#     raise Unsupported("out= does not support dynamic shapes here") from None
# msg = get_concrete_sizes_from_symints(str(e), fake_mode)
# '''
# ///
