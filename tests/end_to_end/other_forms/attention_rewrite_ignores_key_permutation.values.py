import torch


def attend(query, key, value):
    scores = query.transpose(1, 2) @ key.transpose(1, 2).transpose(-2, -1)
    return (scores / 2.0).softmax(-1) @ value.permute(0, 3, 1, 2)


torch.manual_seed(0)
query, key, value = (torch.randn(2, 3, 3, 3) for _ in range(3))
print(torch.compile(attend, backend="inductor")(query, key, value)[0, 0, 0])
