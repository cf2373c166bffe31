"""Uniform noise cannot be drawn for an integer tensor, and asking for it must raise."""
import torch

def jitter(labels):
    return labels + torch.rand_like(labels)

own_generator = {"fallback_random": False}
try:
    print(torch.compile(jitter, backend="inductor", options=own_generator)(torch.arange(3)).tolist())
except RuntimeError:
    print("refused")

# /// bug
# title = "rand_like of an integer tensor gives zeros where eager raises"
# link = "https://github.com/pytorch/pytorch/issues/195673"
# versions = ["2.7", "2.8", "2.11", "2.14"]
# backend = "inductor"
# stage = "backend"
# severity = "medium"
# needs = ["rand_like|randn_like|rand|randn"]
# symptom = "loses eager's"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.replace_random:replace_random"
# new = '''
# if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
#     return
# '''
#
# [[neutraliser]]
# function = "torch._inductor.lowering:rand"
# old = "elif config.fallback_random"
# new = 'elif kwargs.get("dtype") in torch._prims_common._integer_dtypes + (torch.bool,) or config.fallback_random'
#
# [[neutraliser]]
# function = "torch._inductor.lowering:randn"
# old = "elif config.fallback_random"
# new = 'elif kwargs.get("dtype") in torch._prims_common._integer_dtypes + (torch.bool,) or config.fallback_random'
# ///
