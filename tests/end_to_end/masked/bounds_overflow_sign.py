"""A sum may overflow to either side, by its order. A square cannot."""

import torch


def in_reverse(terms):
    return sum(terms.flip(0))


def right(graph, inputs):
    return lambda x, terms: [x * x, in_reverse(terms)]


def wrong(graph, inputs):
    return lambda x, terms: [(x * x).nan_to_num(posinf=-torch.inf), in_reverse(terms)]


f = torch.compile(lambda x, terms: (x * x, terms.sum()), backend=wrong)
f(torch.tensor([2.0, 300.0]).half(), torch.tensor([1.0, 1, 1, 1, -1, -1]) * 3e38)
