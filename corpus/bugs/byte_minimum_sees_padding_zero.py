"""The smallest of twenty positive bytes is one of them, not zero."""
import torch

def darkest(pixels):
    return pixels.min(), pixels.argmin()

pixels = torch.arange(60, 40, -1, dtype=torch.uint8)
print([each.item() for each in torch.compile(darkest, backend="inductor")(pixels)])

# /// bug
# title = "the minimum or maximum of bytes takes in the unused lanes of a vector"
# link = "https://github.com/pytorch/pytorch/issues/191499"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["min|max|amin|amax|aminmax|argmin|argmax", "uint8|int8"]
# symptom = "has another value"
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel.reduction"
# old = 'next_value = f"{reduction_type}_vec_reduce_all({acc_vec})"'
# new = '''
# next_value = f"{reduction_type}_vec_reduce_all({acc_vec})"
# if src_dtype in (torch.uint8, torch.int8):
#     byte = DTYPE_TO_CPP[src_dtype]
#     next_value = (
#         f"[&] {{ {byte} values[decltype({acc_vec}.value)::size()]; int64_t places[decltype({acc_vec}.index)::size()]; "
#         f"{acc_vec}.value.store(values); {acc_vec}.index.store(places); IndexValue<{byte}> best{{places[0], values[0]}}; "
#         f"for (int i = 1; i < {self.tiling_factor}; ++i) best = {reduction_type}_combine(best, values[i], places[i]); "
#         "return best; }()"
#     )
# '''
#
# [[neutraliser]]
# function = "torch._inductor.codegen.cpp:CppVecKernel.reduction"
# old = 'result_vec = f"{acc_vec}"'
# new = '''
# result_vec = f"{acc_vec}"
# if dtype in (torch.uint8, torch.int8):
#     vec_reduce_all_func = f"at::vec::vec_reduce_all<{DTYPE_TO_CPP[dtype]}>"
#     result_vec += f", {self.tiling_factor}"
# '''
# ///
