"""A write to an argument must stay when a later operator fails."""

import torch


@torch.compile(backend="aot_eager")
def run(attempts, table, where):
    attempts.add_(1)
    return table.gather(0, where)


attempts = torch.zeros(1)
try:
    run(attempts, torch.ones(3), torch.tensor([40]))
except RuntimeError:
    print(attempts.tolist())

# /// bug
# title = "a write to an input is lost when a later operator of the graph fails"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "aot_eager"
# stage = "aten"
# severity = "high"
# needs = ["in place", "gather|scatter_reduce|index_select|an error after a write", "except|suppress"]
# symptom = "argument has another value after the call"
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# new = '''
# from torch.utils._python_dispatch import _disable_current_modes
# inputs = gm.graph.find_nodes(op="placeholder") if isinstance(gm, torch.fx.GraphModule) else []
# fakes = [node.meta.get("example_value") for node in inputs]
# replayed = [i for i, x in enumerate(fakes) if type(x) is torch._subclasses.FakeTensor
#            and not x.is_inference() and (x._version or "_get_data_attr" in gm.code)]
#
# def with_writes_replayed_on_error(compiled):
#     @functools.wraps(compiled)
#     def call(*args):
#         with _disable_current_modes(), torch._C.DisableTorchFunction():
#             before = [(args[i].data, args[i].data.clone()) for i in replayed]
#         try:
#             return compiled(*args)
#         except (RuntimeError, IndexError):
#             after = [target.clone() for target, _ in before]
#             with contextlib.suppress(RuntimeError, IndexError):
#                 for target, values in before:
#                     target.copy_(values)
#                 torch.fx.Interpreter(gm).run(*args)
#             for (target, values), left in zip(before, after):
#                 # A write that is done too early is another bug.
#                 if torch.equal(target, values) and not torch.equal(target, left):
#                     target.copy_(left)
#             raise
#     return call if replayed else compiled
# '''
#
# [[neutraliser]]
# function = "torch._dynamo.backends.common:AotAutograd.__call__"
# old = "return disable(cg"
# new = "return disable(with_writes_replayed_on_error(cg)"
# ///
