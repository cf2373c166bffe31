"""Hands over each submodule into which the backend splits a graph. They run eagerly."""

from dataclasses import dataclass
from typing import Any

from branchsmith.backends import activity
from branchsmith.backends.frontends.compile import Call
from branchsmith.backends.graphs import fx_nodes, graph_parts
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker.jobs.exporting import Exporting, ExportReply, ExportRequest, headline
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script


@dataclass(kw_only=True)
class ExportSubmodulesRequest(ExportRequest):
    pass


def run(request: ExportSubmodulesRequest, host: Host) -> ExportReply:
    return run_script(_Submodules, request, ExportReply(), host)


class _Submodules(Exporting):
    def compile(self, stock: Call, module: Any, inputs: list[Any], frame: int) -> Any:
        def export(part: activity.Part, number: int) -> Call:
            summary = {"number": number, **graph_parts.summary(part)}
            run = part.module.forward
            return self.exporter(part.module, run, kind="submodule", frame=frame, part=summary)

        def on_split(root: Any, parts: list[activity.Part]) -> None:
            for number, part in enumerate(parts):
                run = export(part, number)
                graph_parts.surround(root, part, lambda _, *inputs, run=run: run(*inputs))

        whole = export(activity.Part("", fx_nodes.copied(module), True, ""), 0)
        activity.current.on_split = on_split
        announced = activity.current.submodules
        try:
            compiled = stock()
        except compat.errors.RestartAnalysis:
            raise
        except Exception as error:
            self.reply.notes.append(
                f"the backend fails on a graph, which is left whole: {headline(error)}"
            )
            return whole
        return compiled if activity.current.submodules > announced else whole
