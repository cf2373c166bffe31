import torch


def attend(query, key, value, mask):
    query, key, value = (t.permute(0, 2, 1, 3) for t in (query, key, value))
    scores = (query @ key.transpose(-2, -1)) / 2.0
    padding = (mask == 0).view(2, 1, 1, 3).expand_as(scores)
    return scores.masked_fill(padding, torch.full((), -1.0)).softmax(-1) @ value


torch.manual_seed(0)
query, key, value = (torch.randn(2, 3, 2, 2) for _ in range(3))
mask = torch.tensor([[1, 1, 0], [1, 0, 0]])
print(torch.compile(attend, backend="inductor")(query, key, value, mask)[0, 0, 0])
