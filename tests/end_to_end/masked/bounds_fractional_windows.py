"""A fractional pooling may place its windows more exactly than eager does, but not elsewhere."""

import torch
import torch.nn.functional as F


def pooled(x, samples):
    return F.fractional_max_pool2d(x, 3, output_size=4, _random_samples=samples)


def right(graph, inputs):
    return lambda x, samples: [pooled(x.float(), samples.float()).bfloat16()]


def wrong(graph, inputs):
    return lambda x, samples: [pooled(x.flip(2), samples)]


torch.manual_seed(0)
samples = torch.full((2, 3, 2), 0.4961).bfloat16()
torch.compile(pooled, backend=wrong)(torch.randn(2, 3, 9, 9).bfloat16(), samples)
