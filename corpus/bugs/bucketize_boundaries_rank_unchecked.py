"""bucketize raises its usual error for boundaries that have more than one dimension."""
import torch

@torch.compile(backend="inductor")
def bins(x, boundaries):
    return torch.bucketize(x, boundaries)

try:
    print(bins(torch.tensor([0.5, 2.5]), torch.tensor([[0.0, 1.0], [2.0, 3.0]])).tolist())
except RuntimeError as error:
    print("an assertion failed" if "AssertionError" in str(error) else "refused")

# /// bug
# title = "bucketize with boundaries of two dimensions fails an assertion in Inductor, where eager raises a RuntimeError"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["bucketize"]
# error = "len(boundaries.get_size()) == 1"
#
# [[neutraliser]]
# function = "torch._meta_registrations:meta_bucketize"
# new = '''
# torch._check(boundaries.ndim == 1, lambda: "bucketize: the boundaries must have one dimension")
# '''
# ///
