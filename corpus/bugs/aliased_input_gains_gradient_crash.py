"""An argument can be used after a write to its base that needs a gradient."""

import torch


@torch.compile(backend="eager")
def run(t, part, weight):
    t.mul_(weight)
    return part + 1


t = torch.ones(2)
print(run(t, t[1:], torch.ones(2, requires_grad=True)).tolist())

# /// bug
# title = "an input fails to be traced after a write has made its base need a gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["in place"]
# error = "AssertionError: False != True"
#
# [[neutraliser]]
# function = "torch._dynamo.variables.builder:_wrap_to_fake_tensor_and_record_impl"
# new = '''
# if isinstance(e, torch.Tensor) and e._base is not None and not e._base.requires_grad:
#     traced_base = tx.fake_mode.fake_tensor_converter._get_memo(e._base)
#     if traced_base is not None and traced_base.requires_grad:
#         raise torch._dynamo.exc.Unsupported("the base of an input has gained a gradient")
# '''
# ///
