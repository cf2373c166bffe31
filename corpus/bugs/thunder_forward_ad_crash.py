"""Forward-mode differentiation compiles. Needs `--backend thunder`."""

import torch
from torch.autograd import forward_ad


@torch.compile(backend="eager")
def run(t):
    with forward_ad.dual_level():
        return forward_ad.unpack_dual(forward_ad.make_dual(t, t.clone()).square()).tangent


print(run(torch.ones(2)).tolist())

# /// bug
# title = "forward-mode differentiation fails to compile, and its level stays open"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# error = "Nested forward mode AD is not supported"
#
# [[neutraliser]]
# function = "thunder.dynamo.utils:get_nodes_in_unsupported_ctx_regions"
# old = "for node in gm.graph.nodes:"
# new = '''
# levels = [x for x in gm.graph.nodes if getattr(x.target, "__name__", "").endswith("_dual_level")]
# nodes_in_unsupported_ctx_regions.update(x for x in gm.graph.nodes if levels and levels[0] <= x <= levels[-1])
# for node in gm.graph.nodes:
# '''
# ///
