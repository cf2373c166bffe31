"""Runs the captured graphs eagerly, and hands over those of one call with their real inputs."""

import os
import sys
import types
from dataclasses import dataclass, field
from typing import Any

import torch

from branchsmith.backends.frontends.compile import Call, CompiledFunction
from branchsmith.backends.graphs import graph_code, graph_steps
from branchsmith.backends.torch_hooks import compat, configs, hooks, nesting
from branchsmith.worker.jobs import exporting
from branchsmith.worker.jobs.messages import CallGraph, Record, ScriptReply, SuspicionRequest
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.up_to_event import UpToEvent

_MOST_RUNS = 32


@dataclass(kw_only=True)
class ExportCallRequest(SuspicionRequest):
    first_event: int = 0  # the graphs that run from here to the suspected event are wanted
    folder: str  # for their inputs


@dataclass(kw_only=True)
class ExportCallReply(ScriptReply):
    graphs: list[CallGraph] = field(default_factory=list)  # one for each time that one has run
    first_lines: list[int] = field(default_factory=list)  # that lead to call 1, outermost first


def run(request: ExportCallRequest, host: Host) -> ExportCallReply:
    return run_script(_ExportingCall, request, ExportCallReply(), host)


class _ExportingCall(UpToEvent):
    def __init__(self, request: ExportCallRequest, reply: ExportCallReply) -> None:
        super().__init__(request, reply)
        self.request, self.graphs, self.first_lines = request, reply.graphs, reply.first_lines
        self.runs_eagerly = False
        self.defaults = configs.read()
        self.callee: CompiledFunction | None = None
        hooks.hook("call_backend", self.call_backend)

    def observe_call(
        self, callee: CompiledFunction, args: list[Any], kwargs: Record, variant: str = ""
    ) -> Any:
        frame: types.FrameType | None = None if self.callee else sys._getframe()
        while frame:
            if frame.f_code.co_filename == self.run.script:
                self.first_lines.insert(0, frame.f_lineno or 0)
            frame = frame.f_back
        self.callee = callee
        return super().observe_call(callee, args, kwargs, variant)

    def call_backend(self, original: Call, output: Any, module: Any, inputs: list[Any]) -> Any:
        if nesting.backend_depth():
            return original(output, module, inputs)
        code = graph_code.Code(module)
        steps = graph_steps.steps_of(module, output.local_scope.get("self"))
        described = {"imports": sorted(code.imports), "classes": code.classes, "steps": steps}
        described["is_dynamic"] = any(isinstance(x, torch.SymInt) for x in inputs)

        def run(*inputs: Any) -> Any:
            if self.index < self.request.first_event or len(self.graphs) == _MOST_RUNS:
                return module.forward(*inputs)
            record = {**described, **self._surroundings()}
            record["data"] = os.path.join(self.request.folder, f"call{len(self.graphs)}")
            self.graphs.append(record)
            exporting.save(record, "inputs", inputs=inputs, objects=code.objects)
            with compat.overrides_off():
                versions = list(map(exporting.version_of, inputs))
            outputs = module.forward(*inputs)
            record["written"] = exporting.written_leaves(inputs, versions)
            return outputs

        return run

    def _surroundings(self) -> Record:
        assert self.callee
        name = self.callee.backend
        is_own = callable(getattr(sys.modules["__main__"], name, None))
        is_registered = name in torch.compiler.list_backends(exclude_tags=())
        return {
            "contexts": exporting.contexts(),
            "settings": configs.changes(self.defaults, self.callee.options),
            "backend": repr(name) if is_registered else name if is_own else "",
        }
