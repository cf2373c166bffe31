"""An input that only feeds an unused output gets no gradient, even where its derivative is infinite."""

import torch


@torch.compile(backend="aot_eager")
def run(a, b):
    return a.sum(), b.sqrt()


a, b = torch.ones(1, requires_grad=True), torch.zeros(1, requires_grad=True)
run(a, b)[0].backward()
print(b.grad)

# /// bug
# title = "an output that the loss does not use sends NaN to its inputs' gradients"
# link = "https://github.com/pytorch/pytorch/issues/131794"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# needs = ["backward"]
# error = "nan"
# symptom = "gradient has another type"
# ///
