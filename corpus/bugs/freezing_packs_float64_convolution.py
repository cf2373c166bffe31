"""A float64 convolution can be frozen."""
import torch
import torch._inductor.config

torch._inductor.config.freezing = True

torch.manual_seed(0)
conv = torch.nn.Conv2d(2, 3, 1, dtype=torch.float64).eval()
with torch.no_grad():
    print(torch.compile(lambda x: conv(x), backend="inductor")(torch.ones(1, 2, 2, 2, dtype=torch.float64)).shape)

# /// bug
# title = "a float64 convolution fails to compile with freezing"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# error = "itensor_view_from_dense expects float"
#
# [[neutraliser]]
# function = "torch._inductor.pattern_matcher:GraphPatternEntry.apply"
# new = '''
# packs = getattr(self.extra_check, "__name__", "") == "_is_packable_convolution"
# if packs and node.meta["val"].dtype == torch.float64:
#     return
# '''
# ///
