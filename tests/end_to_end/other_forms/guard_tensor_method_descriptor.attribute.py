import torch


@torch.compile(backend="eager")
def read(getter, x):
    return x + 1, getter(x)


read(torch.Tensor.shape.__get__, torch.ones(2))
read(torch.Tensor.device.__get__, torch.ones(2))
