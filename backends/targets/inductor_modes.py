"""Inductor as `torch.compile(mode=...)` sets it up."""

# /// target
# [reduce-overhead]
# like = "inductor"
# is_in_torch = false
# builds_kernels = false
# devices = ["cuda"]
# [max-autotune]
# like = "inductor"
# is_in_torch = false
# builds_kernels = false
# devices = ["cuda"]
# [max-autotune-no-cudagraphs]
# like = "inductor"
# is_in_torch = false
# builds_kernels = false
# devices = []
# ///

import json
import sys
from dataclasses import dataclass
from typing import Any

import torch._inductor

from branchsmith.backends import pipeline
from branchsmith.backends.targets.inductor import warm_up as warm_up


@dataclass
class _Mode:
    options: dict[str, Any]
    compiler_name = "inductor_mode"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        inductor: Any = pipeline.callable_of("inductor")
        return inductor(module, inputs, config_patches=self.options)

    def reset(self) -> None:
        """Dynamo calls this when it is reset. CUDA graphs would otherwise keep their memory."""
        if trees := sys.modules.get("torch._inductor.cudagraph_trees"):
            trees.reset_cudagraph_trees()


def make(name: str, options: str) -> _Mode:
    return _Mode(torch._inductor.list_mode_options(name) | json.loads(options or "{}"))
