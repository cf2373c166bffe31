"""logsigmoid gives a contiguous result, whose transpose a reshape has to copy."""

import torch


@torch.compile(backend="aot_eager")
def run(logits):
    return torch.nn.functional.logsigmoid(logits).mT.reshape(-1)


print(run(torch.arange(6.0).view(2, 3).mT).tolist())

# /// bug
# title = "logsigmoid is traced with its input's layout, so that a reshape of it fails"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "loud"
# needs = ["logsigmoid|log_sigmoid"]
# error = "view size is not compatible"
#
# [[neutraliser]]
# function = "torch._decomp.decompositions:log_sigmoid_forward"
# new = '''
# # Only as a meta kernel. What it traces as a decomposition is another bug's.
# if torch.fx.experimental.proxy_tensor.get_proxy_mode() is None:
#     self = self.contiguous()
# '''
# ///
