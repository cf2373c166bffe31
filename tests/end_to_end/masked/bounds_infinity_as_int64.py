"""An infinity may become any int64, and stays so when it is moved. Its neighbour may not."""

import torch


def right(graph, inputs):
    return lambda x: [x.clamp(max=2.0**62).long().repeat(2)]


def wrong(graph, inputs):
    return lambda x: [x.clamp(max=2.0**62).round().long().repeat(2)]


torch.compile(lambda x: x.long().repeat(2), backend=wrong)(torch.tensor([1.75, torch.inf]))
