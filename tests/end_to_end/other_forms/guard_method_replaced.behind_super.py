import torch


class Root:
    def apply(self, v):
        return v + 1


class Middle(Root):
    pass


class Leaf(Middle):
    pass


step = torch.compile(lambda x: super(Leaf, Leaf()).apply(x), backend="eager")
step(torch.ones(2))
Middle.apply = lambda self, v: v
step(torch.ones(2))
