"""index_put accumulates into a tensor of bytes. Needs `--backend inductor-triton`."""

import torch


@torch.compile(backend="eager")
def run(counts, index, amounts):
    return torch.index_put(counts, (index,), amounts, accumulate=True)


counts = torch.zeros(4, dtype=torch.uint8)
print(run(counts, torch.tensor([1, 1, 2]), torch.ones(3, dtype=torch.uint8)).tolist())

# /// bug
# title = "index_put cannot accumulate into integers of fewer than 32 bits"
# versions = ["2.11", "2.14", "2.16"]
# backend = "inductor-triton"
# stage = "backend"
# severity = "loud"
# error = "atomic_add does not support uint8"
# other_errors = ["atomic_add does not support int8", "atomic_add does not support int16"]
#
# [[neutraliser]]
# function = "torch._inductor.lowering:index_put_impl_"
# new = '''
# is_narrow = self.get_dtype() in (torch.uint8, torch.int8, torch.int16)
# if accumulate and is_narrow and self.get_size() and ir.is_triton(self):
#     return index_put_fallback(self, indices, values, accumulate)
# '''
#
# [[neutraliser]]
# function = "torch._inductor.utils:use_scatter_fallback"
# new = '''
# is_narrow = self_dtype in (torch.uint8, torch.int8, torch.int16)
# if reduction_type in ("add", "sum") and is_narrow and get_current_backend(src_device_type if src_is_tensor else "cpu") == "triton":
#     return True
# '''
# ///
