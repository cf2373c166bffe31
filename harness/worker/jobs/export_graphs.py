"""Hands over each graph, and says where each frame stands in the script."""

import functools
import sys
import types
from dataclasses import dataclass
from typing import Any

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func

from branchsmith.backends.frontends.compile import Call
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker.jobs.exporting import Exporting, ExportReply, ExportRequest, headline
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script


@dataclass(kw_only=True)
class ExportGraphsRequest(ExportRequest):
    in_aten: bool  # lowered to ATen operators, rather than as Dynamo captured them


def run(request: ExportGraphsRequest, host: Host) -> ExportReply:
    return run_script(_Graphs, request, ExportReply(), host)


class _Graphs(Exporting):
    def __init__(self, request: ExportGraphsRequest, reply: ExportReply) -> None:
        super().__init__(request, reply)
        self.in_aten = request.in_aten
        self.frame_running: dict[int, tuple[int, types.CodeType]] = {}
        self.capture.on_frame = self.on_frame

    def on_frame(self, code: types.CodeType, runs_as: types.CodeType) -> None:
        caller: types.FrameType | None = sys._getframe()
        while caller and id(caller.f_code) not in self.frame_running:
            caller = caller.f_back
        self.places.append(
            {
                "parent": self.frame_running[id(caller.f_code)][0] if caller else -1,
                "file": code.co_filename,
                "first_line": compat.first_line_run(code),
                "last_line": max(line or 0 for _, _, line in code.co_lines()),
            }
        )
        self.frame_running[id(runs_as)] = len(self.places) - 1, runs_as

    def compile(self, stock: Call, module: Any, inputs: list[Any], frame: int) -> Any:
        def lowered(kind: str, graph: Any, examples: Any) -> Any:
            if kind == "forward" and not self.in_aten:
                return make_boxed_func(graph.forward)
            return make_boxed_func(self.exporter(graph, graph.forward, kind=kind, frame=frame))

        def as_captured(run: Call) -> Call:
            return self.exporter(module, run, kind="forward", frame=frame)

        # A backward graph exists only in ATen operators.
        has_backward = any(getattr(x, "requires_grad", False) for x in inputs)
        if not self.in_aten and not (has_backward and torch.is_grad_enabled()):
            return as_captured(module.forward)
        lower = aot_autograd(
            fw_compiler=functools.partial(lowered, "forward"),
            bw_compiler=functools.partial(lowered, "backward"),
            keep_inference_input_mutations=True,
        )
        try:
            run = lower(module, inputs)
        except compat.errors.RestartAnalysis:
            raise
        except Exception as error:
            self.reply.notes.append(f"a graph cannot be lowered to ATen: {headline(error)}")
            return module.forward if self.in_aten else as_captured(module.forward)
        return run if self.in_aten else as_captured(run)
