"""The gradient of a bfloat16 convolution rounds by its layout, and is a fifth too large."""

import torch
import torch.nn.functional as F


def right(graph, inputs):
    def run(*tensors):
        x, w = (each.contiguous(memory_format=torch.channels_last) for each in tensors)
        return [F.conv2d(x, w, padding=1).contiguous()]

    return run


def wrong(graph, inputs):
    return lambda x, w: right(graph, inputs)(x + (x - x.detach()) / 5, w)


torch.manual_seed(0)
x, w = (torch.randint(-16, 16, shape).bfloat16() / 8 for shape in ([9, 3, 2, 37], [3, 3, 3, 3]))
out = torch.compile(lambda x, w: F.conv2d(x, w, padding=1), backend=wrong)(x.requires_grad_(), w)
out.backward(out.detach().clamp(-2, 2) + 3)
