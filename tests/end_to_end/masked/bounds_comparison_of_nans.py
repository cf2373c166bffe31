"""Whatever bits a computed NaN has, it is not at least another NaN."""

import torch


def wrong(graph, inputs):
    return lambda x: [~(x + 1 < x)]


torch.compile(lambda x: x + 1 >= x, backend=wrong)(torch.tensor([torch.nan, 2.0]))
