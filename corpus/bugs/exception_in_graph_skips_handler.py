"""A failed factorisation is caught by the function's own handler."""

import torch


@torch.compile(backend="eager")
def run(matrix):
    try:
        return torch.linalg.cholesky(matrix)
    except torch.linalg.LinAlgError:
        return matrix + 1


print(run(torch.zeros(1, 1)).tolist())

# /// bug
# title = "an error that an operator raises at run time skips the function's own handler"
# link = "https://github.com/pytorch/torchdynamo/issues/318"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["except", "cholesky|gather|index_select|take|inv"]
# error = "The factorization could not be completed"
# other_errors = ["is out of bounds for", "is singular"]
# symptom = "raises _LinAlgError|raises RuntimeError|raises IndexError"
#
# [[neutraliser]]
# function = "torch._dynamo.utils:get_fake_value"
# new = '''
# from .exc import unimplemented
# called = str(getattr(node.target, "__name__", node.target)).removeprefix("linalg_")
# may_fail = called in ("cholesky", "inv", "inverse")
# if called in ("gather", "index_select", "take") and "out" not in node.kwargs:
#     # These are common, so only if they do fail on the graph's present inputs.
#     if all("grapharg" in x.meta for x in node.all_input_nodes):
#         real = torch.fx.map_arg((node.args, node.kwargs), lambda x: x.meta["grapharg"].example)
#         try:
#             getattr(torch, called)(*real[0], **real[1])
#         except (RuntimeError, IndexError):
#             may_fail = True
# contexts = [x.with_context for x in tx.output.root_tx.block_stack]
# if "resume_in" not in tx.output.root_tx.f_code.co_name:  # After a break, a mode has its own bug.
#     contexts = [x for x in contexts if x and type(x.realize()).__name__ != "TorchFunctionModeVariable"]
# if any(hasattr(x, "module_name") and x.supports_graph_breaks() for x in contexts):
#     may_fail = False
# if may_fail and node.op.startswith("call") and "example_value" not in node.meta:
#     frame, changed = tx, tx.output.side_effects._get_modified_vars()
#     while frame and not frame.current_instruction.exn_tab_entry:
#         frame = frame.parent
#     if frame or any("Existing" in type(x.mutation_type).__name__ for x in changed):
#         unimplemented(
#             gb_type="Operator that can fail on its values", context="", hints=[],
#             explanation="Its error would skip a handler or an earlier side effect.")
# '''
# ///
