"""The precision that torch's settings permit for the factors of float32 products."""

import torch

_OLD_NAMES = {"highest": "ieee", "high": "tf32", "medium": "bf16"}


def permitted(family: str, device_type: str) -> str:
    """One of "ieee", "tf32" and "bf16", for the family "matmul", "conv" or "rnn"."""
    on_gpu = device_type == "cuda"
    if not hasattr(torch.backends, "fp32_precision"):  # Before torch 2.9.
        if family != "matmul":
            return "tf32" if on_gpu and torch.backends.cudnn.allow_tf32 else "ieee"
        name = _OLD_NAMES[torch.get_float32_matmul_precision()]
        return "tf32" if on_gpu and name == "bf16" else name
    # The older getters raise once a script has mixed the two APIs, and these reflect both.
    library = "mkldnn" if not on_gpu else "cuda" if family == "matmul" else "cudnn"
    setting: str = getattr(getattr(torch.backends, library), family).fp32_precision
    return "ieee" if setting == "none" else setting
