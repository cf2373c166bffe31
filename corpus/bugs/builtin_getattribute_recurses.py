"""A __getattr__ may hand on to object.__getattribute__, which does not call it again."""

import torch


class Gauge:
    def __getattr__(self, name):
        return object.__getattribute__(self, name)


@torch.compile(backend="eager")
def run(x, gauge):
    return x + hasattr(gauge, "missing")


print(run(torch.ones(2), Gauge()).tolist())

# /// bug
# title = "hasattr recurses without end if __getattr__ calls object.__getattribute__"
# link = "https://github.com/pytorch/pytorch/pull/187532"
# versions = ["2.16"]
# stage = "capture"
# severity = "loud"
# needs = ["__getattr__", "__getattribute__"]
# error = "RecursionError"
# ///
