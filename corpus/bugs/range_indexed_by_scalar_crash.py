"""A tensor can index a range, also if scalar outputs are captured."""

import torch

torch._dynamo.config.capture_scalar_outputs = True


@torch.compile(backend="eager")
def run(x):
    return range(0, 30, 10)[x.argmax()]


print(run(torch.tensor([1.0, 3.0, 2.0])))
