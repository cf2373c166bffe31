"""masked_select may give more elements than its input has, if the mask broadcasts the input."""
import torch

torch._dynamo.config.capture_dynamic_output_shape_ops = True

def select(x, mask):
    return torch.masked_select(x, mask)

x, mask = torch.arange(3.0), torch.ones(3, 3, dtype=torch.bool).tril()
print(torch.compile(select, backend="eager")(x, mask).tolist())

# /// bug
# title = "masked_select fails, compiled or exported, if a mask that broadcasts the input selects more elements than the input has"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "eager"
# stage = "capture"
# severity = "loud"
# needs = ["masked_select"]
# error = "Runtime assertion failed for expression"
#
# [[neutraliser]]
# function = "torch._subclasses.fake_impls:masked_select"
# old = "nnz = fake_mode.shape_env.create_unbacked_symint()"
# new = '''
# self = self.new_empty(torch.broadcast_shapes(self.shape, mask.shape))
# nnz = fake_mode.shape_env.create_unbacked_symint()
# '''
# ///
