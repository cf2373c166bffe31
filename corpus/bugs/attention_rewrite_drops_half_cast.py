"""Attention whose weights and values are cast to float16 must give float16."""
import torch

def attend(query, key, value):
    query, key, value = (t.permute(0, 2, 1, 3) for t in (query, key, value))
    weights = (query @ key.transpose(-2, -1) / 2.0).softmax(-1)
    return weights.half() @ value.half()

torch.manual_seed(0)
query, key, value = (torch.randn(2, 3, 2, 4) for _ in range(3))
print(torch.compile(attend, backend="inductor")(query, key, value).dtype)

# /// bug
# title = "the attention rewrite drops a cast of the weights and values to float16"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["softmax", "half|float16|to"]
# symptom = "another dtype"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.fuse_attention:_sfdp_params_check"
# new = '''
# if match.output_node().meta["val"].dtype != match.kwargs["query"].meta["val"].dtype:
#     return False
# '''
# ///
