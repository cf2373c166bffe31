"""A user's FX pass, applied to each captured graph before the backend sees it."""

import inspect
from dataclasses import dataclass
from typing import Any

from torch import fx

from branchsmith.backends import pipeline


@dataclass
class _WithPass:
    transform: Any
    backend: Any
    compiler_name = "fx_pass"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        parameters = inspect.signature(self.transform).parameters.values()
        required = [p for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL]
        result = self.transform(*(module, inputs)[: max(len(required), 1)])
        result = getattr(result, "graph_module", result)  # of a PassResult
        if isinstance(result, fx.Graph):
            result = fx.GraphModule(module, result)
        # Anything else, such as a count of matches, comes from a pass that works in place.
        module = result if isinstance(result, fx.GraphModule) else module
        module.graph.lint()
        module.recompile()
        return pipeline.callable_of(self.backend)(module, inputs)


def make(name: str, reference: str, backend: Any) -> _WithPass:
    return _WithPass(pipeline.imported(reference), backend)
