import os
import sys
import threading
import types

import torch


class Touchy:
    def __getattr__(self, name):
        raise SystemError(name)

    def __eq__(self, other):
        raise SystemError

    def __repr__(self):
        raise SystemError


class Opaque(torch.Tensor):
    def __new__(cls):
        return torch.Tensor._make_wrapper_subclass(cls, (2,))

    @classmethod
    def __torch_dispatch__(cls, *_):
        raise SystemError


box = types.SimpleNamespace(lock=threading.Lock(), file=sys.stdout, touchy=Touchy(), chain=None)
box.cycle, box.process, box.by_address = box, os.getpid(), {id(box): repr(object())}
box.wide, box.huge_number, box.not_unicode = list(range(10**6)), 10**5000, "\ud800"
for _ in range(200_000):
    box.chain = [box.chain]
box.meta, box.opaque = torch.ones(2, device="meta"), Opaque()
box.sparse = torch.eye(3).to_sparse_csr()
box.nested = torch.nested.nested_tensor([torch.ones(2), torch.ones(3)])
box.jagged = torch.nested.nested_tensor([torch.ones(2), torch.ones(3)], layout=torch.jagged)
box.counting = (number for number in range(3))


@torch.compile(backend="eager")
def stamp(x, box):
    box.when = os.times().elapsed  # a clock that is not replayed
    return x * 2


stamp(torch.ones(2), box)
assert list(box.counting) == [0, 1, 2]
