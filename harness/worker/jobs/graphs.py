"""The runs that hand a script's graphs to the driver; harness/graphs/survey.cc steers them."""

import contextlib
import functools
import os
import sys
import types
from collections.abc import Callable
from typing import Any

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func

from branchsmith.backends import activity
from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.graphs import fx_nodes
from branchsmith.backends.graphs import graph_code
from branchsmith.backends.graphs import graph_parts
from branchsmith.backends.torch_hooks import nesting
from branchsmith.backends.torch_hooks import precision
from branchsmith.worker.jobs import compare as roles
from branchsmith.worker.runtime.session import Record

Call = Callable[..., Any]


class _Exporting(roles.Captured):
    def __init__(self, request: Record) -> None:
        super().__init__(request)
        self.graphs: list[Record] = []
        self.notes: list[str] = []
        compat.hook("call_backend", self._call_backend)

    def compile(self, stock: Call, module: Any, inputs: list[Any], frame: int) -> Any:
        """`frame` is the index of the one that is being compiled."""
        raise NotImplementedError

    def results(self) -> Record:
        return {**super().results(), "graphs": self.graphs, "notes": self.notes}

    def _call_backend(self, original: Call, output: Any, module: Any, inputs: list[Any]) -> Any:
        if nesting.backend_depth() or self.capture.context is None:
            return original(output, module, inputs)
        frame = len(self.capture.frames) - 1
        self.capture.frames[frame]["graphs"] = 1
        return self.compile(lambda: original(output, module, inputs), module, inputs, frame)

    def exporter(self, module: Any, run: Call, **facts: Any) -> Call:
        """Runs the graph, and exports it with its first call."""
        code = graph_code.Code(module)
        record = {**facts, "imports": sorted(code.imports), "classes": code.classes}
        record["nodes"] = graph_code.nodes_of(module)

        def first_call(*inputs: Any) -> Any:
            if "contexts" in record:
                return run(*inputs)
            record.update(contexts=_contexts(), event=self.index)
            record["data"] = os.path.join(self.request["folder"], str(len(self.graphs)))
            self.graphs.append(record)
            with compat.overrides_off():
                record["recipes"] = list(map(_recipe, inputs))
                versions = list(map(_version, inputs))
            real = inputs if self.request["saves_inputs"] else ()
            if real or code.objects:
                _save(record, "inputs", inputs=real, objects=code.objects, rng=_random_state())
            outputs = run(*inputs)
            with compat.overrides_off():
                changed = [i for i, x in enumerate(inputs) if _version(x) != versions[i]]
                record["written"] = [i for i in changed if inputs[i].requires_grad]
            if facts["kind"] != "submodule":
                record["contexts"] += _precision_contexts()
                _save(record, "outputs", outputs=outputs)
            return outputs

        return first_call


class Graphs(_Exporting):
    """Each graph at the IR that is asked for, and where each frame stands in the script."""

    def __init__(self, request: Record) -> None:
        super().__init__(request)
        self.places: list[Record] = []
        self.frame_running: dict[int, tuple[int, types.CodeType]] = {}
        self.capture.on_frame = self.on_frame

    def results(self) -> Record:
        return {**super().results(), "places": self.places}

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
            if kind == "forward" and self.request["ir"] == "torch":
                return make_boxed_func(graph.forward)
            return make_boxed_func(self.exporter(graph, graph.forward, kind=kind, frame=frame))

        def as_captured(run: Call) -> Call:
            return self.exporter(module, run, kind="forward", frame=frame)

        is_torch = self.request["ir"] == "torch"
        # A backward graph exists only in ATen operators.
        has_backward = any(getattr(x, "requires_grad", False) for x in inputs)
        if is_torch and not (has_backward and torch.is_grad_enabled()):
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
            self.notes.append(f"a graph cannot be lowered to ATen: {_headline(error)}")
            return as_captured(module.forward) if is_torch else module.forward
        return as_captured(run) if is_torch else run


class Submodules(_Exporting):
    """Each submodule into which the backend splits a graph. They run eagerly."""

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
            self.notes.append(
                f"the backend fails on a graph, which is left whole: {_headline(error)}"
            )
            return whole
        return compiled if activity.current.submodules > announced else whole


def _headline(error: Exception) -> str:
    error = getattr(error, "inner_exception", error)
    return f"{type(error).__name__}: {error}".strip().partition("\n")[0]


def _contexts() -> list[str]:
    contexts = [] if torch.is_grad_enabled() else ["torch.no_grad()"]
    return contexts + [
        f"torch.autocast({device!r}, {torch.get_autocast_dtype(device)})"
        for device in ("cpu", "cuda")
        if torch.is_autocast_enabled(device)
    ]


def _precision_contexts() -> list[str]:
    """None for torch's defaults."""
    matmul = "high" if precision.permitted("matmul", "cuda") == "tf32" else "highest"
    matmul = "medium" if precision.permitted("matmul", "cpu") == "bf16" else matmul
    cudnn_tf32 = precision.permitted("conv", "cuda") == "tf32"
    is_default = matmul == "highest" and cudnn_tf32
    return [] if is_default else [f"float32_precision({matmul!r}, {cudnn_tf32=})"]


def _random_state() -> list[Any]:
    return [x.get_state() for x in (torch.default_generator, *torch.cuda.default_generators)]


def _version(value: Any) -> int:
    return value._version if torch.is_tensor(value) and not value.is_inference() else 0


def _recipe(value: Any) -> str:
    """A call of `like` in harness/worker/standalone/submodule_runner.py, or a literal. Empty for neither."""
    if type(value) in (int, bool, type(None)):
        return repr(value)
    if type(value) is float:
        return f"float('{value}')"
    if type(value) not in (torch.Tensor, torch.nn.Parameter) or value.layout != torch.strided:
        return ""
    bounds = ""
    # An index has to stay in range, and a divisor or a radicand positive.
    with contextlib.suppress(RuntimeError):
        low, high = (x.item() for x in value.detach().nan_to_num(0, 0, 0).aminmax())
        bounds = f", low={low!r}, high={high!r}"
    layout = f"{tuple(value.shape)}, {value.stride()}, {value.dtype}, '{value.device}'"
    return f"like({layout}, requires_grad={value.requires_grad}{bounds})"


def _save(record: Record, name: str, **values: Any) -> None:
    try:
        with compat.overrides_off():
            torch.save(values, f"{record['data']}.{name}.pt")
    except Exception as error:
        record["trouble"] = f"its {name} cannot be saved: {_headline(error)}"
