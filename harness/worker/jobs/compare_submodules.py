"""A compiled run that compares each submodule of a split graph with eager."""

import functools
from dataclasses import dataclass, field
from typing import Any

from branchsmith.backends import activity
from branchsmith.backends.frontends.compile import Call
from branchsmith.backends.graphs import graph_parts
from branchsmith.backends.steps import own_split
from branchsmith.backends.torch_hooks import compat, hooks, nesting
from branchsmith.worker.jobs.messages import Record, ScriptReply, Submodule, SuspicionRequest
from branchsmith.worker.runtime.graph_comparison import compare
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.up_to_event import UpToEvent


@dataclass(kw_only=True)
class CompareSubmodulesRequest(SuspicionRequest):
    pass


@dataclass(kw_only=True)
class CompareSubmodulesReply(ScriptReply):
    submodules: list[Submodule] = field(default_factory=list)  # that differ, in the order seen


def run(request: CompareSubmodulesRequest, host: Host) -> CompareSubmodulesReply:
    return run_script(_Comparing, request, CompareSubmodulesReply(), host)


class _Comparing(UpToEvent):
    def __init__(self, request: SuspicionRequest, reply: CompareSubmodulesReply) -> None:
        super().__init__(request, reply)
        self.runs_eagerly, self.suspects = False, reply.submodules
        self.graph = -1
        compat.align_random_stream()
        hooks.hook("call_backend", self.call_backend)
        activity.current.on_split = self.on_split

    def call_backend(self, original: Call, output: Any, module: Any, inputs: list[Any]) -> Any:
        self.graph += not nesting.backend_depth()
        return own_split.compile_and_announce(lambda x: original(output, x, inputs), module)

    def on_split(self, root: Any, parts: list[activity.Part]) -> None:
        for number, part in enumerate(parts):
            record = {"graph": self.graph, "number": number, **graph_parts.summary(part)}
            graph_parts.surround(root, part, functools.partial(self.run_part, part, record))

    def run_part(self, part: activity.Part, record: Record, compiled: Call, *inputs: Any) -> Any:
        if compare(part.module, compiled, inputs, self.suspicion):
            self.suspects.append({**record, "event": self.index})
        return compiled(*inputs)
