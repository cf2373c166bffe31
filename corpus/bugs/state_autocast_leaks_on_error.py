"""Autocast ends with its block, also when an operator in it raises."""

import contextlib

import torch


@torch.compile(backend="eager")
def run(x, index):
    with torch.autocast("cpu"):
        return x.index_select(0, index)


with contextlib.suppress(IndexError):
    run(torch.ones(2), torch.tensor([9]))
print(torch.is_autocast_enabled("cpu"))

# /// bug
# title = "autocast stays on when an operator raises inside its block"
# link = "https://github.com/pytorch/pytorch/issues/195488"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "medium"
# needs = ["autocast", "except"]
# symptom = "torch's autocast"
# spare = 4
#
# [[neutraliser]]
# function = "torch._dynamo.output_graph:OutputGraph.compile_and_call_fx_graph"
# old = "if self.torch_function_subclass_inlined:"
# new = '''
# def leaving_autocast(*args, inner=compiled_fn):
#     before = [(x, torch.is_autocast_enabled(x), torch.get_autocast_dtype(x)) for x in ("cpu", "cuda")]
#     caches = torch.is_autocast_cache_enabled()
#     torch.autocast_increment_nesting()
#     depth = torch.autocast_decrement_nesting()
#     try:
#         return inner(*args)
#     except BaseException:
#         torch.autocast_increment_nesting()
#         while torch.autocast_decrement_nesting() > depth:
#             torch.clear_autocast_cache()
#         torch.set_autocast_cache_enabled(caches)
#         for device, is_on, dtype in before:
#             torch.set_autocast_enabled(device, is_on)
#             torch.set_autocast_dtype(device, dtype)
#         raise
# if gm.graph.find_nodes(op="call_function", target=torch.amp._exit_autocast):
#     compiled_fn = leaving_autocast
# if self.torch_function_subclass_inlined:
# '''
# ///
