"""set_default_dtype takes effect, in the function and after it."""

import torch


@torch.compile(backend="aot_eager")
def run():
    torch.set_default_dtype(torch.float64)
    return torch.full((2,), 0.5)


print(run().dtype, torch.get_default_dtype())
