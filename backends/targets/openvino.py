"""OpenVINO's own backend for torch.compile, with its telemetry off."""

# /// target
# [openvino]
# package = "openvino"
# requirement = "openvino"
# [openvino.contract]
# inference_only = true
# returns_copies = true
# narrow_steps = true
# own_kernels = true
# imports = ["openvino.torch"]
# precision = "float32"
# # On some processors the default is bfloat16.
# options = { config = { INFERENCE_PRECISION_HINT = "f32" } }
# ///

import importlib
import sys

# OpenVINO then uses a stub of its own.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]


def warm_up(options: str, keep: object) -> None:
    importlib.import_module("openvino.torch")
