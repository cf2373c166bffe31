"""A user's FX pass, applied to each captured graph before the backend sees it."""

import inspect
from dataclasses import dataclass
from typing import Any

from torch import fx

from branchsmith.backends import activity, pipeline


@dataclass
class _WithPass:
    transform: Any
    backend: Any
    compiler_name = "fx_pass"

    def __call__(self, module: Any, inputs: list[Any]) -> Any:
        parameters = inspect.signature(self.transform).parameters.values()
        required = [p for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL]
        result = self.transform(*(module, inputs)[: max(len(required), 1)])
        module = _module_in(result, module)
        module.graph.lint()
        module.recompile()
        return pipeline.callable_of(self.backend)(module, inputs)


def _module_in(result: Any, given: Any) -> Any:
    if isinstance(result, fx.Transformer):
        return result.transform()
    if isinstance(result, tuple) and result:  # such as a PassResult
        return _module_in(result[0], given)
    if isinstance(result, fx.Graph):
        return fx.GraphModule(given, result)
    if isinstance(result, fx.GraphModule):
        return result
    # A pass that works in place may say whether, how often or where it matched.
    if not isinstance(result, int | list | None):
        activity.current.obstacle = f"the pass returns a {type(result).__name__}, and no graph"
    return given


def make(name: str, reference: str, backend: Any) -> _WithPass:
    return _WithPass(pipeline.imported(reference), backend)
