"""Tries each private part of torch that a verdict rests on, and names what this torch has lost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.torch_hooks import capture, compat, documented, hooks, preconditions
from branchsmith.worker.jobs.messages import FactsReply, JobFailed, Record
from branchsmith.worker.runtime import random_streams, shadow
from branchsmith.worker.standalone import common

# Dynamo leaves this package's own files alone.
_BRANCH = "lambda x, scale: x * scale if x.sum() > 0 else x"


@dataclass
class SelfTestRequest:
    pass


class _Spy:
    """Notes what a call with a graph break, its recompile and a backward pass let us see."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.capture = capture.Capture({}, keeps_guards=True, wrap_graph=self.wrap_graph)

    def call(
        self, callee: interception.CompiledFunction, args: tuple[Any, ...], kwargs: Record
    ) -> Any:
        self.seen.add("call")
        return callee.compiled(*args, **kwargs)

    def backward(self, run: Callable[[], Any]) -> None:
        self.seen.add("backward")

    def instead_of_internal(self, function: interception.Call) -> interception.Call | None:
        if plain := common.plain_control_flow(function):
            self.seen.add("cond")
        return plain

    def wrap_graph(self, graph: Any, frame: object) -> Any:
        self.seen.add("graph")
        return graph

    def backend(self, graph: Any, inputs: list[Any]) -> Any:
        self.seen.add("backend")
        return graph.forward

    def watch(self) -> None:
        interception.install(*compat.OWN_FOLDERS)
        interception.settings.listener = self
        capture.record_into(self.capture)
        x = torch.ones(2, device="cpu")
        compiled = torch.compile(eval(_BRANCH, {"__name__": "self_test"}), backend=self.backend)
        compiled(x, 2)
        compiled(x, True)
        torch.cond(x.sum() > 0, torch.neg, torch.abs, (x,))
        x.clone().requires_grad_().sum().backward()

    def has_frame_with(self, *fields: str) -> bool:
        return any(all(map(frame.get, fields)) for frame in self.capture.frames)


def _align_streams() -> None:
    random_streams.restore(random_streams.read(with_numpy=False), [b""] * 3)


def _run_beneath_modes() -> None:
    with compat.beneath_dispatch_modes(shadow.ShadowMode(None, False)):  # type: ignore[arg-type]
        pass


def _switch_on_every_rule() -> None:
    preconditions.Watch(lambda name: None, lambda file: False)
    for rule in documented.RULES:
        documented.switch_on(rule, lambda file: False)


def run(request: SelfTestRequest, host: object) -> FactsReply:
    """Fails without a vital capability. Other losses are the fact `lost`."""
    spy = _Spy()
    vital: list[str] = []
    for capability, attempt in {
        "observing compiled calls": spy.watch,
        "reading torch's global state": lambda: (common.torch_state(), compat.dispatch_keys()),
        "aligning random streams": _align_streams,
        "resetting Dynamo": compat.forget_compiled_code,
        "bounding rounding errors": _run_beneath_modes,
        "recognising documented differences": _switch_on_every_rule,
    }.items():
        try:
            attempt()
        except Exception as error:
            vital.append(f"{capability} ({type(error).__name__}: {error}".partition("\n")[0] + ")")
    # With Dynamo switched off, every script is `not-compiled`.
    lost = _lost(spy) if "backend" in spy.seen and not vital else {}
    vital += [name for name, is_vital in lost.items() if is_vital]
    if vital:
        raise JobFailed(f"with torch {torch.__version__}, branchsmith has lost: {'; '.join(vital)}")
    return FactsReply({"lost": "; ".join(lost)} if lost else {})


def _lost(spy: _Spy) -> dict[str, bool]:
    """The capabilities that do not work, each with whether it is vital."""
    seen, has = spy.seen, spy.has_frame_with
    capabilities = [
        ("seeing compiled calls", "call" in seen, True, ("optimize", "wrap_callable")),
        ("seeing backward passes", "backward" in seen, True, ("run_backward",)),
        ("seeing Dynamo's frames", has("name"), True, ("compile_frame",)),
        ("recognising documented differences", True, True, ("call_torch_function",)),
        ("seeing graph breaks", has("reason", "stack"), False, ("end_graph", "trace_frame")),
        ("counting graphs", has("graphs"), False, ("call_backend",)),
        ("counting the operations in graphs", "graph" in seen, False, ("install_global",)),
        ("seeing recompiles", has("failed_guards"), False, ("explain_recompile",)),
        ("reading guards", has("guards"), False, ()),
        ("running torch.cond as plain Python", "cond" in seen, False, ()),
    ]
    lost = {}
    for name, works, is_vital, points in capabilities:
        paths = [hooks.HOOK_POINTS[point] for point in points]
        gone = [path for path in paths if path in hooks.missing_hook_points]
        if gone or not works:
            places = " or ".join(gone or paths)
            lost[f"{name} ({places} has changed)" if places else name] = is_vital
    return lost
