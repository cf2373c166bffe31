import torch


def attend(query, key, value):
    return (query @ key.transpose(-2, -1) * 0.5).softmax(-2) @ value


torch.manual_seed(0)
query, key, value = (torch.randn(1, 2, 3, 4) for _ in range(3))
print(torch.compile(attend, backend="inductor")(query, key, value)[0, 0, 0])
