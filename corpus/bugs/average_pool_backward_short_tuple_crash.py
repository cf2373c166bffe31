"""A padding of one number stands for all dimensions in the backward pass too."""
import torch
import torch.nn.functional as F

def shrink(image):
    return F.avg_pool2d(image, 2, padding=(1,))

image = torch.ones(1, 2, 2, requires_grad=True)
torch.compile(shrink, backend="inductor")(image).sum().backward()
print(image.grad.tolist())

# /// bug
# title = "the gradient of an average pool fails to compile if its window, stride or padding is a tuple of one number"
# versions = ["2.7", "2.8", "2.11", "2.14", "2.16"]
# backend = "inductor"
# stage = "backend"
# severity = "loud"
# needs = ["avg_pool2d|avg_pool3d", "gradient"]
# error = "expected: len(padding) =="
# other_errors = ["expected: len(kernel_size) ==", "expected: len(stride) =="]
#
# [[neutraliser]]
# function = "torch._inductor.lowering:avg_pool2d_backward"
# new = "kernel_size, stride, padding = (each and pad_listlike(each, 2) for each in (kernel_size, stride, padding))"
#
# [[neutraliser]]
# function = "torch._inductor.lowering:avg_pool3d_backward"
# new = "kernel_size, stride, padding = (each and pad_listlike(each, 3) for each in (kernel_size, stride, padding))"
# ///
