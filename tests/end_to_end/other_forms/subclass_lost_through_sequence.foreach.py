import torch


class Tagged(torch.Tensor):
    pass


torch.compile(lambda x: torch._foreach_neg([x.as_subclass(Tagged)]), backend="eager")(torch.ones(2))
