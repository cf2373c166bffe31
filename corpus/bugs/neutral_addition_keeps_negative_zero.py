"""Adding zero turns -0.0 into 0.0."""
import torch

def steepness(x):
    return (x + 0).reciprocal()

print(torch.compile(steepness, backend="inductor")(torch.tensor([-0.0, 2.0])).tolist())

# /// bug
# title = "x + 0 is dropped, so that -0.0 keeps its sign"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "low"
# needs = ["add", "negative zero"]
# symptom = "result has another value"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.joint_graph:remove_no_ops"
# old = "e in zeros or (isScalarValue(e) and e == 0) for e in node.args"
# new = '''
# (e in zeros or (isScalarValue(e) and e == 0))
# and (node in graph.output_node().all_input_nodes or not node.meta["val"].is_floating_point())
# for e in node.args
# '''
# ///
