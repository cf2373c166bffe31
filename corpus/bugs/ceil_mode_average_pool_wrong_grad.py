"""A pooling window that overhangs the input divides its gradient by the cells that it covers."""
import torch
import torch.nn.functional as F

def shrink(image):
    return F.avg_pool2d(image, 2, ceil_mode=True)

image = torch.ones(1, 3, 3, requires_grad=True)
torch.compile(shrink, backend="inductor")(image).sum().backward()
print(image.grad.tolist())

# /// bug
# title = "the gradient of an average pool with ceil_mode divides an overhanging window by its full size"
# link = "https://github.com/pytorch/pytorch/issues/198119"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "high"
# needs = ["avg_pool1d|avg_pool2d|avg_pool3d", "ceil_mode", "gradient"]
#
# [[neutraliser]]
# function = "torch._inductor.lowering:avg_pool2d_backward"
# old = "elif count_include_pad or not had_padding:"
# new = "elif not (ceil_mode1 or ceil_mode2) and (count_include_pad or not had_padding):"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:avg_pool2d_backward"
# old = "hstart = ops.maximum(hstart, ops.constant(0, torch.int32))"
# new = '''
# if count_include_pad:
#     return ops.mul(ops.sub(hend, hstart), ops.sub(wend, wstart))
# hstart = ops.maximum(hstart, ops.constant(0, torch.int32))
# '''
#
# [[neutraliser]]
# function = "torch._inductor.lowering:avg_pool3d_backward"
# old = "elif count_include_pad or not had_padding:"
# new = "elif not (ceil_mode_d or ceil_mode_h or ceil_mode_w) and (count_include_pad or not had_padding):"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:avg_pool3d_backward"
# old = """dstart, hstart, wstart = (
#             ops.maximum("""
# new = '''
# if count_include_pad:
#     return ops.mul(ops.mul(ops.sub(dend, dstart), ops.sub(hend, hstart)), ops.sub(wend, wstart))
# dstart, hstart, wstart = (ops.maximum(
# '''
# ///
