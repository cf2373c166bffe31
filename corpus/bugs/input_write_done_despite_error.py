"""A write to an argument is not done if an earlier operator fails."""

import torch


@torch.compile(backend="inductor")
def run(total, covariance, update):
    factor = torch.linalg.cholesky(covariance + update)
    total.add_(update)
    return factor


total = torch.zeros(2, 2)
try:
    run(total, torch.eye(2), torch.full((2, 2), -3.0))
except RuntimeError:
    print(total.tolist())

# /// bug
# title = "Inductor reorders independent operators, so a later write to an input is done although an earlier operator fails"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["cholesky|gather|index_select|scatter|scatter_add|scatter_reduce"]
# symptom = "argument has another value after the call"
#
# [[neutraliser]]
# function = "torch:_TorchCompileInductorWrapper.__call__"
# old = "return compile_fx("
# new = '''
# fakes = [node.meta.get("example_value") for node in model_.graph.find_nodes(op="placeholder")]
# written = [i for i, x in enumerate(fakes) if type(x) is torch._subclasses.FakeTensor
#            and not x.is_inference() and x._version]
#
# def compile_with_undo(*given, **options):
#     compiled = compile_fx(*given, **options)
#     def call(*args):
#         with torch.utils._python_dispatch._disable_current_modes(), torch._C.DisableTorchFunction():
#             before = [(args[i].data, args[i].data.clone()) for i in written]
#         try:
#             return compiled(*args)
#         except (RuntimeError, IndexError):
#             for target, values in before:
#                 target.copy_(values)
#             torch.fx.Interpreter(model_).run(*args)  # Does the writes that precede the error.
#             raise
#     return call if written else compiled
# return compile_with_undo(
# '''
# ///
