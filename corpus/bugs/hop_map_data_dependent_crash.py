"""torch's map operator compiles without fullgraph=True."""

import torch


@torch.compile(backend="inductor")
def run(rows):
    return torch._higher_order_ops.map(lambda row: row + 1, rows)


print(run(torch.ones(2, 2)).tolist())

# /// bug
# title = "the map operator fails to compile"
# versions = ["2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["map|scan", "_higher_order_ops"]
# error = "DataDependentOutputException: aten._local_scalar_dense"
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:decompose_map_to_while_loop"
# old = "graph_pass.apply(gm)"
# new = '''
# from unittest import mock
# with mock.patch.object(V.fake_mode, "allow_scalar_outputs", True, create=True):
#     graph_pass.apply(gm)
# '''
#
# [[neutraliser]]
# function = "torch._inductor.fx_passes.post_grad:decompose_scan_to_while_loop"
# old = "graph_pass.apply(gm)"
# new = '''
# from unittest import mock
# with mock.patch.object(V.fake_mode, "allow_scalar_outputs", True, create=True):
#     graph_pass.apply(gm)
# '''
# ///
