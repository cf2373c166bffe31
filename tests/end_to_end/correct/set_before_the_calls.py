import torch

double = torch.compile(lambda x: x * 2, backend="aot_eager", dynamic=True)
for x in {torch.ones(size) for size in range(2, 9)}:
    double(x)
