"""torch's ONNX exporter and then ONNX Runtime on the CPU, with its telemetry off."""

# /// target
# [onnxruntime]
# is_in_torch = false
# package = "onnxscript"
# requirement = "onnxruntime onnxscript"
# [onnxruntime.contract]
# inference_only = true
# returns_copies = true
# writes_inputs = false
# static_shapes = true
# narrow_steps = true
# own_kernels = true
# # The others have no counterpart in NumPy or in ONNX Runtime.
# dtypes = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]
# declines = [
#   { type = "DispatchError", pattern = "No ONNX function found" },
#   { type = "NotImplemented" },
#   { type = "NotImplementedError" },
#   { type = "AssertionError", pattern = "^only .* supported" },
#   { type = "InvalidGraph", pattern = "Type Error: Type .* is invalid" },
# ]
# ///

import functools
import importlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import torch

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@functools.cache
def _runtime() -> Any:
    importlib.import_module("onnxscript")
    return importlib.import_module("onnxruntime")


@dataclass
class _OnnxRuntime:
    options: dict[str, Any]  # of torch.onnx.export
    compiler_name = "onnxruntime"

    def __call__(self, module: Any, inputs: list[Any]) -> Callable[..., Any]:
        if not all(map(torch.is_tensor, inputs)):
            raise NotImplementedError("the exporter takes no symbolic integer")
        outputs = module.graph.find_nodes(op="output")[0].args[0]
        expected: list[Any] = [getattr(node, "meta", {}).get("example_value") for node in outputs]
        for each in filter(torch.is_tensor, [*inputs, *expected]):
            if each.dtype in (torch.bfloat16, torch.complex32):
                raise NotImplementedError(f"NumPy has no {each.dtype}")
        are_complex = [torch.is_tensor(each) and each.is_complex() for each in expected]
        exported = torch.onnx.export(
            module, tuple(inputs), dynamo=True, verbose=False, **self.options
        )
        settings = _runtime().SessionOptions()
        settings.intra_op_num_threads = 1
        settings.log_severity_level = 4
        session = _runtime().InferenceSession(
            exported.model_proto.SerializeToString(), settings, ["CPUExecutionProvider"]
        )
        names = [each.name for each in exported.model.graph.inputs]

        def run(*tensors: Any) -> list[Any]:
            # ONNX keeps the parts of a complex number in a last dimension.
            plain = (each.detach().resolve_conj().resolve_neg() for each in tensors)
            parts = (torch.view_as_real(each) if each.is_complex() else each for each in plain)
            arrays = (each.contiguous().numpy() for each in parts)
            results = session.run(None, dict(zip(names, arrays, strict=True)))
            return [
                torch.view_as_complex(result) if is_complex else result
                for result, is_complex in zip(
                    map(torch.from_numpy, results), are_complex, strict=True
                )
            ]

        return run


def warm_up(options: str, keep: object) -> dict[str, str]:
    _runtime()
    # Each export would parse all of onnxscript's functions again, which is most of its time.
    functions = importlib.import_module("torch.onnx._internal._lazy_import").onnxscript_apis
    functions.get_torchlib_ops = functools.cache(functions.get_torchlib_ops)
    functions.get_torchlib_ops()
    return {"onnxruntime": metadata.version("onnxruntime")}


def make(name: str, options: str) -> _OnnxRuntime:
    _runtime()
    return _OnnxRuntime(json.loads(options or "{}"))
