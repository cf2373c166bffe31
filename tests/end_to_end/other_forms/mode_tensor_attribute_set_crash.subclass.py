"""A subclass's __torch_function__ reaches the same setter, with no mode and no assignment."""

import torch


class Tagged(torch.Tensor):
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        return super().__torch_function__(func, types, args, kwargs)


@torch.compile(backend="eager")
def step(x):
    return x.as_subclass(Tagged).clone().requires_grad_()


step(torch.ones(2))
