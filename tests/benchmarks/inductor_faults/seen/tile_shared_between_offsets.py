# /// fault
# area = "tiling"
# module = "torch._inductor.codegen.cpp"
# old = '''
# contains(load_or_store):
#             tile_var = self.cse.generate(self.preloads, load_or_store, write=False)
#         else:
#             need_define = False
#             tile_var = self.cse.get(load_or_store)'''
# new = '''
# contains(key := f"tile of {var}"):
#             tile_var = self.cse.generate(self.preloads, key, write=False)
#         else:
#             need_define = False
#             tile_var = self.cse.get(key)'''
# ///
"""Two transposed reads of different parts of one buffer share a tile."""

import torch


def f(x, y):
    a, b = y.chunk(2)
    return x + a.t() * b.t()


torch.manual_seed(0)
x, y = torch.randn(32, 32), torch.randn(64, 32)
torch.testing.assert_close(torch.compile(f)(x, y), f(x, y))
