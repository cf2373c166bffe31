import torch


class Boxed(torch.Tensor):
    def __new__(cls, inner):
        return torch.Tensor._make_wrapper_subclass(cls, inner.shape)

    def __init__(self, inner):
        self.inner = inner

    def __tensor_flatten__(self):
        return ["inner"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Boxed(parts["inner"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return Boxed(func(args[0].inner, *args[1:], **(kwargs or {})))


@torch.compile(backend="eager", dynamic=True)
def step(box):
    return box.clone().inner


with torch._dynamo.config.patch(use_graph_deduplication=True):
    step(Boxed(torch.ones(2)))
