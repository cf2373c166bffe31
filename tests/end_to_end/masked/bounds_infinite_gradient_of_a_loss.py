"""Scores beyond the margin may get no gradient from an infinite one, but those within it do."""

import torch
import torch.nn.functional as F


def with_gradient(slopes):
    def run(x, target):
        loss = F.multi_margin_loss(x.detach(), target, p=2)
        x.register_hook(lambda _: torch.tensor(slopes))
        return [loss + x.sum() * 0]

    return run


def right(graph, inputs):
    return with_gradient([-torch.inf, torch.inf, 0])


def wrong(graph, inputs):
    return with_gradient([-torch.inf, 0, 0])


f = torch.compile(lambda x, target: F.multi_margin_loss(x, target, p=2), backend=wrong)
loss = f(torch.tensor([2.0, 1.5, -3], requires_grad=True), torch.tensor([0]))
loss.backward(torch.tensor(torch.inf))
