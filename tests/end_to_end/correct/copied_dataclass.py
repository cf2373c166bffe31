"""Copying caches `__slotnames__` on the class, which Python 3.14's annotations can reach."""

import copy
import dataclasses

import torch


@dataclasses.dataclass
class Record:
    value: torch.Tensor


torch.compile(lambda record: copy.copy(record).value + 1, backend="eager")(Record(torch.ones(2)))
