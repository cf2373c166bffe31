"""A comparison of bytes must not change another result of the same kernel."""
import torch

def blend(front, back):
    total = front + back.t()
    return front > back.t(), total, total.amax(1)

front, back = torch.ones(32, 32, dtype=torch.int8), torch.full((32, 32), 2, dtype=torch.int8)
print([each.unique().tolist() for each in torch.compile(blend, backend="inductor")(front, back)])

# /// bug
# title = "a comparison of bytes that is stored transposed writes past its tile, into another result"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["eq|ne|lt|le|gt|ge|to", "uint8|int8"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppTile2DKernel.store"
# old = "if self.tail_size or "
# new = "if self.tail_size or V.graph.get_dtype(name) == torch.bool or "
# ///
