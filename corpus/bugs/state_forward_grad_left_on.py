"""Forward-mode gradients are off again after jacfwd under inference mode."""

import torch


@torch.compile(backend="eager")
def run(t):
    return torch.func.jacfwd(torch.sin)(t)


with torch.inference_mode():
    run(torch.ones(2))
    print(torch._C._is_fwd_grad_enabled())
