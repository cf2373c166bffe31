import contextlib
import weakref

import torch

calls = []


@torch.compiler.allow_in_graph
def counted(x):
    calls.append(None)
    return x * 2


def checked(x):
    assert x.sum() > 0
    return x + 1


def drops(x, owner, reference):
    owner.clear()
    return x + (reference() is None)


def compiled(function):
    return torch.compile(function, backend="aot_eager")


x = torch.ones(2, 2)
compiled(lambda x: counted(x))(x)
with contextlib.suppress(AssertionError):
    compiled(checked)(-x)
owner = [x + 1]
compiled(drops)(x, owner, weakref.ref(owner[0]))

layer = torch.nn.Linear(2, 2)
apply = compiled(lambda x: layer(x))
apply(x)
torch.nn.modules.module.register_module_forward_hook(lambda at, _, y: y + 1 if at is layer else y)
apply(x)
