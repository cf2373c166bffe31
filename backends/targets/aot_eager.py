"""Runs the graph in ATen operators. The second also applies Inductor's decompositions."""

# /// target
# [aot_eager]
# stage = "aten"
# options = ["_functorch."]
# devices = ["cpu"]
# [aot_eager_decomp_partition]
# stage = "aten"
# options = ["_functorch."]
# ///

import importlib


def warm_up(setting: str, keep: object) -> None:
    importlib.import_module("torch._functorch.aot_autograd")
