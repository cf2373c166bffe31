"""Adding rows of bools into a table must combine them with `or`."""
import torch

def merged(seen, rows, fresh):
    return seen.index_put((rows,), fresh, accumulate=True)

seen, fresh = torch.zeros(3, 20, dtype=torch.bool), torch.eye(2, 20, dtype=torch.bool)
compiled = torch.compile(merged, backend="inductor", options={"cpp.threads": 1})
print(compiled(seen, torch.tensor([1, 1]), fresh).sum(1).tolist())

# /// bug
# title = "accumulating rows of bools with index_put or index_add on one thread gives C++ that does not compile"
# versions = ["2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["index_put|index_add|scatter_add", "bool"]
# error = "C++ compile error"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel._get_store_line"
# old = "if stride == 1:"
# new = "if stride == 1 and not (accu_store and dtype == torch.bool):"
# ///
