"""Hooks for saved tensors are allowed again after an exception leaves the block that forbids them."""

import contextlib

import torch


@torch.compile(backend="eager")
def run(x, index):
    with torch.autograd.graph.disable_saved_tensors_hooks("not here"):
        return x.index_select(0, index)


with contextlib.suppress(IndexError):
    run(torch.ones(2), torch.tensor([9]))
print(torch._C._autograd._saved_tensors_hooks_is_enabled())

# /// bug
# title = "hooks for saved tensors stay disabled when an operator raises inside the block"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["disable_saved_tensors_hooks", "except"]
# symptom = "torch's saved tensor hooks"
#
# [[neutraliser]]
# function = "torch._dynamo.output_graph:OutputGraph.compile_and_call_fx_graph"
# old = "if self.torch_function_subclass_inlined:"
# new = '''
# def enabling_hooks(*args, inner=compiled_fn):
#     before = torch._C._autograd._saved_tensors_hooks_get_disabled_error_message()
#     try:
#         return inner(*args)
#     except BaseException:
#         if before is None:
#             torch._C._autograd._saved_tensors_hooks_enable()
#         else:
#             torch._C._autograd._saved_tensors_hooks_disable(before)
#         raise
# if gm.graph.find_nodes(op="call_function", target=torch._C._autograd._saved_tensors_hooks_disable):
#     compiled_fn = enabling_hooks
# if self.torch_function_subclass_inlined:
# '''
# ///
