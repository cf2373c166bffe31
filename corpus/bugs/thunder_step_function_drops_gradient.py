"""The result of ceil needs a gradient if its argument does. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager")
def run(t):
    return t.ceil()


print(run(torch.ones(2, requires_grad=True)).requires_grad)

# /// bug
# title = "the result of ceil or floor needs no gradient"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "high"
# needs = ["ceil|floor|sign|round|trunc"]
# symptom = "differs in requires_grad"
#
# [[neutraliser]]
# function = "thunder.core.transforms:is_constant_for_vjp"
# old = "in nondifferentiable_vjp_symbols"
# new = "in nondifferentiable_vjp_symbols - {pids.FLOOR, pids.CEIL}"
#
# [[neutraliser]]
# function = "thunder.core.transforms:_get_gradfn_and_executor"
# new = '''
# def flat_step(a):
#     stepped = bsym.sym(a)
#     put_grad(a, ltorch.zeros_like(get_grad(stepped)))
#     return stepped
# if bsym.sym.id in (pids.FLOOR, pids.CEIL):
#     return flat_step, None
# '''
# ///
