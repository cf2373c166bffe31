import torch


@torch.compile(backend="eager")
def step(x, w):
    def body(k, v):
        return k + 1, v + w

    return torch.while_loop(lambda k, v: k < 3, body, (x.new_zeros(()), x))[1]


out = step(torch.ones(2), torch.zeros(1, requires_grad=True))
torch.autograd.backward(out, out)
