"""An eager run that hashes every tensor that an operator of one event takes or gives."""

import contextlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from branchsmith.backends.torch_hooks import compat
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import Hash, ScriptReply, SuspicionRequest
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.up_to_event import UpToEvent


@dataclass(kw_only=True)
class DigestRequest(SuspicionRequest):
    pass


@dataclass(kw_only=True)
class DigestReply(ScriptReply):
    digests: list[Hash] = field(default_factory=list)


def run(request: DigestRequest, host: Host) -> DigestReply:
    return run_script(_Digesting, request, DigestReply(), host)


def digests_of(value: Any) -> Iterator[int]:
    for leaf in pytree.tree_leaves(value):
        # Some tensors have no memory to read, such as those inside vmap.
        with compat.overrides_off(), contextlib.suppress(RuntimeError):
            if isinstance(leaf, torch.Tensor) and leaf.layout == torch.strided and leaf.data_ptr():
                yield zlib.crc32(f"{leaf.dtype}{leaf.shape}".encode() + _native.bytes_of(leaf))


class _DigestMode(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self) -> None:
        super().__init__()
        self.digests: set[int] = set()

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with compat.overrides_off():
            self.digests.update(digests_of(args))
            result = op(*args, **(kwargs or {}))
            self.digests.update(digests_of(result))
        return result


class _Digesting(UpToEvent):
    reply: DigestReply

    @contextlib.contextmanager
    def during_event(self) -> Iterator[None]:
        mode = _DigestMode()
        try:
            with compat.beneath_dispatch_modes(mode):
                yield
        finally:
            self.reply.digests = list(mode.digests)
