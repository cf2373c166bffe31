import torch


class Gate(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = torch.nn.Linear(2, 2)

    def forward(self, x):
        if x.sum() > 0:
            y = self.linear(x)
            if x.max() > 2:
                return y * 2
            return y + 1
        return x - 1


gate = torch.compile(Gate())
for value in (3.0, 1.0, -1.0):
    gate(torch.full((2,), value))
