"""A compiled run that compares its graphs' nodes with eager, to find the first that diverges."""

import itertools
from dataclasses import dataclass, field
from typing import Any

from torch import fx

from branchsmith.backends import activity
from branchsmith.backends.frontends.compile import Call
from branchsmith.backends.graphs import graph_parts
from branchsmith.backends.torch_hooks import compat, hooks, lowering_ahead, nesting
from branchsmith.worker.jobs.digest import digests_of
from branchsmith.worker.jobs.messages import (
    Divergence,
    Hash,
    Promises,
    ScriptReply,
    SuspicionRequest,
)
from branchsmith.worker.runtime.graph_comparison import compare, first_wrong_result
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.up_to_event import UpToEvent

# A graph with up to this many nodes under suspicion is cut after each of them.
_MOST_CUTS = 6


@dataclass(kw_only=True)
class LocateRequest(SuspicionRequest):
    by_digest: bool = False  # run the graphs as they are, against the eager call's `digests`
    digests: list[Hash]
    promises: Promises  # of the backend under suspicion


@dataclass(kw_only=True)
class LocateReply(ScriptReply):
    divergences: list[Divergence] = field(default_factory=list)  # in the order seen


def run(request: LocateRequest, host: Host) -> LocateReply:
    return run_script(_Locating, request, LocateReply(), host)


class _Locating(UpToEvent):
    def __init__(self, request: LocateRequest, reply: LocateReply) -> None:
        super().__init__(request, reply)
        self.request, self.divergences = request, reply.divergences
        self.runs_eagerly = False
        self.numbers = itertools.count()
        activity.current.contract = request.promises["contract"]
        compat.align_random_stream()
        hooks.hook("call_backend", self.call_backend)

    def call_backend(self, original: Call, output: Any, module: Any, inputs: list[Any]) -> Any:
        if nesting.backend_depth():
            return original(output, module, inputs)
        nodes = graph_parts.computing_nodes(module)
        graph = {"graph": next(self.numbers), "function": compat.function_name(output)}
        # The backend may rewrite them.
        descriptions = list(map(graph_parts.describe, nodes))

        def report(first: int, last: int, aspect: str) -> None:
            found = {"event": self.index, "first": first, "last": last, "aspect": aspect}
            self.divergences.append({**graph, **found, **descriptions[last]})

        if self.request.by_digest:
            return self._digested(module, nodes, report)
        if self.suspicion.graph not in (-1, graph["graph"]):
            return original(output, module, inputs)
        first, last = self.suspicion.first, self.suspicion.last % max(len(nodes), 1)
        cuts = range(first, min(last + 1, len(nodes)))
        if len(cuts) > _MOST_CUTS:
            # Until the graph is known, compiling each twice is enough.
            cuts = cuts[:: -(len(cuts) // 3) if self.suspicion.graph >= 0 else -len(cuts)][::-1]
        parts = []
        # An error of the C++ compiler is located only by building each part alone.
        with lowering_ahead.building_together(is_wanted=not self.suspicion.errors):
            for start, cut in zip([first, *(cut + 1 for cut in cuts)], cuts, strict=False):
                try:
                    compiled = original(output, graph_parts.up_to(module, nodes[cut]), inputs)
                except compat.errors.RestartAnalysis:
                    raise
                except Exception:
                    if self.suspicion.errors:
                        report(start, cut, "error")
                    continue
                parts.append((start, cut, graph_parts.up_to(module, nodes[cut]), compiled))
            exposed = self._exposed(
                lambda part: original(output, part, inputs), module, nodes, cuts
            )
            whole = original(output, module, inputs)

        def run(*inputs: Any) -> Any:
            # All of them run at every call, since a fault may depend on the calls before.
            found = [(*part[:2], compare(*part[2:], inputs, self.suspicion)) for part in parts]
            for start, cut, aspect in itertools.islice((x for x in found if x[2]), 1):
                earlier = exposed(inputs) if aspect == "value" else cut
                report(*((earlier, earlier) if earlier < cut else (start, cut)), aspect)
            return whole(*inputs)

        return run

    def _exposed(self, build: Call, module: Any, nodes: list[Any], cuts: range) -> Call:
        """Gives the first wrong node of a graph that returns them all.

        A backend may leave a short part to eager, and then a longer one is the first to diverge.
        """
        returned = [
            node for node in nodes[: max(cuts, default=0) + 1] if graph_parts.is_tensor(node)
        ]
        if len(returned) < 2 or self.run.pipeline["target"]["builds_kernels"]:
            return lambda inputs: len(nodes)
        reference, part = (graph_parts.up_to(module, returned[-1], returned) for _ in range(2))
        try:
            compiled = build(part)
        except compat.errors.RestartAnalysis:
            raise
        except Exception:
            return lambda inputs: len(nodes)

        def first_wrong(inputs: tuple[Any, ...]) -> int:
            place = first_wrong_result(reference, compiled, inputs)
            return len(nodes) if place is None else nodes.index(returned[place])

        return first_wrong

    def _digested(self, module: Any, nodes: list[Any], report: Call) -> Call:
        known = set(self.request.digests)
        session = self

        class Stepper(fx.Interpreter):
            def run_node(self, node: Any) -> Any:
                value = super().run_node(node)
                if session.index == session.suspicion.event and not session.divergences:
                    if node.op == "placeholder":
                        known.update(digests_of(value))
                    elif node in nodes and not known.issuperset(digests_of(value)):
                        report(nodes.index(node), nodes.index(node), "value")
                return value

        return lambda *inputs: Stepper(module).run(*inputs)
