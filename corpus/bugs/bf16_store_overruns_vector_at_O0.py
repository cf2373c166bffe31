"""A bfloat16 scatter must write its values in a debug build too. It fails only with AVX-512."""
import torch
import torch._inductor.config

torch._inductor.config.aot_inductor.debug_compile = True

def place(values, index):
    return torch.zeros_like(values).scatter(0, index, values)

values = torch.full((37,), 2.0, dtype=torch.bfloat16)
placed = torch.compile(place, backend="inductor")(values, torch.arange(37).flip(0))
print("all placed:", torch.equal(placed, values))

# /// bug
# title = "with AVX-512, an unoptimised bfloat16 scatter stores garbage"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# vector_isa = "avx512"
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["scatter", "bfloat16"]
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel._load_or_store_non_contiguous"
# old = "return self.num_elems * (4 // dtype.itemsize)"
# new = "return self.num_elems"
# ///
