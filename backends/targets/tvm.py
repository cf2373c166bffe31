"""Apache TVM's Relax front end, which torch knows by name."""

# /// target
# [tvm]
# package = "tvm"
# requirement = "apache-tvm"
# [tvm.contract]
# inference_only = true
# returns_copies = true
# writes_inputs = false
# static_shapes = true
# narrow_steps = true
# own_kernels = true
# imports = ["tvm.relax.frontend.torch"]
# declines = [
#   { type = "AssertionError", pattern = "Unsupported" },
#   { type = "ValueError", pattern = "Unsupported|not supported" },
#   { type = "InternalError", pattern = "Unsupported input dtype|Data type .* not supported" },
# ]
# ///

import importlib


def warm_up(options: str, keep: object) -> None:
    importlib.import_module("tvm.relax.frontend.torch")
