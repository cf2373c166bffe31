"""A view that was made and written to under no_grad can be used after a graph break."""

import torch


@torch.compile(backend="eager")
def run(x):
    rest = x[1:]
    rest.sub_(1)
    torch._dynamo.graph_break()
    return rest


x = torch.ones(2, requires_grad=True)
with torch.no_grad():
    print(run(x).tolist())

# /// bug
# title = "a view that was written to under no_grad cannot cross a graph break"
# versions = ["2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["graph break"]
# error = "A view was created in no_grad mode"
#
# [[neutraliser]]
# function = "torch._subclasses.fake_tensor:FakeTensorConverter.from_real_tensor"
# old = "inner_t.is_leaf"
# new = "torch._subclasses.meta_utils.safe_is_leaf(inner_t)"
# ///
