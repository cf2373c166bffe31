"""A dynamic size can be returned beside a result that needs a gradient. Needs `--backend thunder`."""

import torch


@torch.compile(backend="eager", dynamic=True)
def run(t):
    out = t * 2
    return out, out.numel()


print(run(torch.ones(3, 2, requires_grad=True))[1])

# /// bug
# title = "a graph that needs gradients cannot return a symbolic size"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "thunder"
# stage = "backend"
# severity = "loud"
# needs = ["dynamic|mark_dynamic|second call", "numel|sym_numel|size|sym_size|shape|len"]
# any_operator = true
# symptom = "raises AssertionError"
#
# [[neutraliser]]
# function = "thunder.dynamo.splitter:_splitter"
# old = "for n in n.all_input_nodes:"
# new = '''
# for n in n.all_input_nodes:
#     is_number = isinstance(n.meta.get("example_value"), torch.types.py_sym_types)
#     if is_number and (thunder_options or {}).get("cache") != "symbolic values":
#         continue
# '''
# ///
