"""The places at which we wrap torch's private functions. A reproducer holds a copy."""

import functools
import os
from collections.abc import Callable
from typing import Any

import torch

TORCH_FOLDER: str = os.path.dirname(torch.__file__) + os.sep

Hook = Callable[..., Any]

HOOK_POINTS = {
    "optimize": "torch._dynamo.optimize",
    "wrap_callable": "torch._dynamo.eval_frame.OptimizeContext.__call__",
    "run_backward": "torch.autograd._engine_run_backward",
    "compile_frame": "torch._dynamo.convert_frame._compile",
    "trace_frame": "torch._dynamo.symbolic_convert.InstructionTranslator.run",
    "end_graph": "torch._dynamo.output_graph.OutputGraph.compile_subgraph",
    "call_backend": "torch._dynamo.output_graph.OutputGraph.call_user_compiler",
    "install_global": "torch._dynamo.output_graph.OutputGraph.install_global_unsafe",
    "explain_recompile": "torch._dynamo.convert_frame.get_and_maybe_log_recompilation_reasons",
    "call_torch_function": "torch._dynamo.variables.TorchInGraphFunctionVariable.call_function",
}
# Those that this torch does not have. The worker's self-test says what is lost with each.
missing_hook_points: set[str] = set()


def hook(point: str, around: Hook) -> None:
    """From now on torch calls `around(original, *args, **kwargs)` at that point."""
    if point == "call_backend":
        around = functools.partial(_with_example_inputs, around)
    _, *owners, name = HOOK_POINTS[point].split(".")
    try:
        patch(functools.reduce(getattr, owners, torch), name, around)
    except AttributeError:
        missing_hook_points.add(HOOK_POINTS[point])


def _with_example_inputs(around: Hook, original: Hook, output: Any, module: Any, *rest: Any) -> Any:
    if rest:
        return around(original, output, module, *rest)
    # torch 2.7 does not pass them.
    return around(lambda *given: original(*given[:2]), output, module, output.example_inputs())


def patch(owner: Any, name: str, around: Hook) -> None:
    original = getattr(owner, name)

    def hooked(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    setattr(owner, name, hooked)


def hide_from_dynamo(*prefixes: str) -> None:
    """Dynamo neither compiles nor inlines code from files whose paths start like this."""
    torch._dynamo.trace_rules.SKIP_DIRS.extend(prefixes)
    torch._dynamo.trace_rules._recompile_re()


def take_place_of(wrapper: Any, compiled: Any) -> None:
    """Lets torch.compile and torch.compiler.disable see through `wrapper` as through `compiled`."""
    if hasattr(compiled, "_torchdynamo_wrapper_id"):
        wrapper._torchdynamo_wrapper_id = id(wrapper)
