"""What the two jobs that hand graphs to the driver share."""

import contextlib
import os
from dataclasses import dataclass, field
from typing import Any

import torch

from branchsmith.backends.frontends.compile import Call
from branchsmith.backends.graphs import graph_code
from branchsmith.backends.torch_hooks import compat, hooks, nesting, precision
from branchsmith.worker.jobs.capture import CaptureReply, CaptureRequest, Capturing
from branchsmith.worker.jobs.messages import ExportedGraph, Place, Record


@dataclass(kw_only=True)
class ExportRequest(CaptureRequest):
    folder: str  # for the graphs' inputs and results
    saves_inputs: bool


@dataclass(kw_only=True)
class ExportReply(CaptureReply):
    graphs: list[ExportedGraph] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # one for each frame; not for submodules


class Exporting(Capturing):
    def __init__(self, request: ExportRequest, reply: ExportReply) -> None:
        super().__init__(request, reply)
        self.request, self.graphs, self.places = request, reply.graphs, reply.places
        hooks.hook("call_backend", self._call_backend)

    def compile(self, stock: Call, module: Any, inputs: list[Any], frame: int) -> Any:
        """`frame` is the index of the one that is being compiled."""
        raise NotImplementedError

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
            record.update(contexts=contexts(), event=self.index)
            record["data"] = os.path.join(self.request.folder, str(len(self.graphs)))
            self.graphs.append(record)
            with compat.overrides_off():
                record["recipes"] = list(map(_recipe, inputs))
                versions = list(map(version_of, inputs))
            real = inputs if self.request.saves_inputs else ()
            if real or code.objects:
                save(record, "inputs", inputs=real, objects=code.objects, rng=_random_state())
            outputs = run(*inputs)
            record["written"] = written_leaves(inputs, versions)
            if facts["kind"] != "submodule":
                record["contexts"] += _precision_contexts()
                save(record, "outputs", outputs=outputs)
            return outputs

        return first_call


def headline(error: Exception) -> str:
    error = getattr(error, "inner_exception", error)
    return f"{type(error).__name__}: {error}".strip().partition("\n")[0]


def contexts() -> list[str]:
    modes = [] if torch.is_grad_enabled() else ["torch.no_grad()"]
    return modes + [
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


def version_of(value: Any) -> int:
    return value._version if torch.is_tensor(value) and not value.is_inference() else 0


def written_leaves(inputs: tuple[Any, ...], versions: list[int]) -> list[int]:
    """The inputs that have changed and require a gradient. Loaded from a file, they are leaves."""
    with compat.overrides_off():
        changed = [i for i, x in enumerate(inputs) if version_of(x) != versions[i]]
        return [i for i in changed if inputs[i].requires_grad]


def _recipe(value: Any) -> str:
    """A call of `like` in standalone/submodule_runner.py, or a literal. Empty for neither."""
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


def save(record: Record, name: str, **values: Any) -> None:
    try:
        with compat.overrides_off():
            torch.save(values, f"{record['data']}.{name}.pt")
    except Exception as error:
        record["trouble"] = f"its {name} cannot be saved: {headline(error)}"
