import torch


class Scale:
    def __init__(self, factor):
        self.factor = factor


scales = {Scale(factor) for factor in range(2, 8)}
layers = torch.nn.ModuleList(torch.nn.Linear(2, 2) for _ in range(12))


@torch.compile(backend="aot_eager")
def step(x):
    return [x * scale.factor for scale in scales], [layer(x) for layer in set(layers[::-3])]


step(torch.ones(2))
shifts = {lambda x, by=by: x + by for by in range(6)}
torch.compile(lambda x: [shift(x) for shift in shifts], backend="aot_eager")(torch.ones(2))
