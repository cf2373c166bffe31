"""Records what Dynamo does with each frame: graphs, breaks, fallbacks and recompiles."""

import functools
import linecache
import re
import sys
import types
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import torch

from branchsmith.backends import activity
from branchsmith.backends.graphs import fx_nodes, graph_traits
from branchsmith.backends.steps import own_split
from branchsmith.backends.torch_hooks import compat, failures, hooks, nesting

Call = Callable[..., Any]
Record = dict[str, Any]


@dataclass
class Capture:
    """The frames of one run, as oracles/trace/capture.h describes them."""

    context: Record | None = None  # fields of the current event; nothing is recorded without one
    keeps_guards: bool = False
    on_compile: Callable[[bool], None] = lambda starts: None
    lists_operators: bool = False  # those that the backend is offered
    lists_traits: bool = False
    wrap_graph: Callable[[Any, Record], Any] = lambda graph, frame: graph
    # Gets each recorded frame's code, and what runs in its place.
    on_frame: Callable[[types.CodeType, types.CodeType], None] = lambda code, runs_as: None
    frames: list[Record] = field(default_factory=list)


@dataclass
class _State:
    capture: Capture = field(default_factory=Capture)
    frame: Record = field(default_factory=dict)


_state = _State()


def record_into(capture: Capture) -> None:
    _install()
    _state.capture, _state.frame = capture, {}


@functools.cache
def _install() -> None:
    hooks.hook("compile_frame", _compile_frame)
    hooks.hook("trace_frame", _trace_frame)
    hooks.hook("end_graph", _end_graph)
    hooks.hook("call_backend", _call_backend)
    hooks.hook("install_global", _install_global)
    hooks.hook("explain_recompile", _explain_recompile)


def _compile_frame(original: Call, code: types.CodeType, *args: Any, **kwargs: Any) -> Any:
    capture, outer = _state.capture, _state.frame
    frame = _state.frame = {
        "name": compat.source_name(code.co_name),
        "outermost": _is_outermost(),
        "resume": compat.is_resume_function(code),
        "outcome": "empty",
        "graphs": 0,
    }
    # A backend may use Dynamo for itself.
    is_recorded = capture.context is not None and not outer and not nesting.backend_depth()
    if is_recorded:
        frame.update(capture.context or {})
        capture.frames.append(frame)
    runs_as = code
    capture.on_compile(True)
    try:
        result = original(code, *args, **kwargs)
        runs_as = result.guarded_code.code if result.guarded_code else code
    except Exception as error:
        failures.mark(error, forbids_breaks=compat.forbids_graph_breaks(args[5]))
        frame["outcome"] = failures.outcome_of(error)
        if frame["outcome"] == "fallback":
            frame["reason"] = _headline(str(error))
            stack = _stack(getattr(error, "real_stack", None) or [])
            frame["stack"] = stack or frame.get("stack", [])
        raise
    finally:
        capture.on_compile(False)
        _state.frame = outer
        if is_recorded:
            capture.on_frame(code, runs_as)
    if capture.keeps_guards and result.guarded_code is not None:
        frame["guards"] = list(map(_guard_text, result.guarded_code.guard_manager.code_parts))
    return result


def _is_outermost() -> bool:
    frame: types.FrameType | None = sys._getframe()
    # Several of our hooks may lie around one another.
    while frame and frame.f_code.co_filename.startswith(compat.OWN_FOLDERS):
        frame = frame.f_back
    while frame and frame.f_code.co_filename.startswith(compat.TORCH_FOLDER):
        if frame.f_code.co_name == "inner" and "external_utils" in frame.f_code.co_filename:
            return False
        # In torch 2.7 it has the same name as the wrapper of `disable`, which has no clean-ups.
        is_old_wrapper = frame.f_code.co_name == "_fn" and "cleanups" in frame.f_code.co_varnames
        if frame.f_code.co_name == "compile_wrapper" or is_old_wrapper:
            return True
        frame = frame.f_back
    return False


def _trace_frame(original: Call, translator: Any) -> Any:
    try:
        return original(translator)
    except Exception as error:
        # Older versions give up on a frame with an error that names no place.
        frame = _state.frame
        cause = getattr(error.__context__, "real_stack", None)
        frame["stack"] = _stack(cause or [translator.frame_summary()])
        if isinstance(error, compat.errors.SkipFrame) and "graph break" in str(error):
            frame.update(outcome="fallback", reason=_headline(str(error)))
        raise


def _end_graph(original: Call, output: Any, translator: Any, *args: Any, **kwargs: Any) -> Any:
    reason = kwargs.get("reason") or args[0]
    if reason.graph_break:
        text = _headline(reason.reason)
        _state.frame.update(outcome="break", reason=text, stack=_stack(reason.user_stack))
    else:
        _state.frame.update(outcome="whole", stack=[])
    return original(output, translator, *args, **kwargs)


def _call_backend(original: Call, output: Any, module: Any, *args: Any) -> Any:
    # A backend can make Dynamo start the frame again, and that is still one graph.
    _state.frame["graphs"] = 1
    done, frame = activity.current, _state.frame
    is_outermost = _state.capture.lists_operators and not nesting.backend_depth()
    # The backend may rewrite the graph.
    offered = fx_nodes.typed_operators(module) if is_outermost else set()
    if is_outermost and _state.capture.lists_traits:
        with compat.overrides_off():
            frame["traits"] = graph_traits.traits_of(module)
    may_lose_writes = not done.contract.get("writes_inputs", True) and not nesting.backend_depth()
    written = graph_traits.written_inputs(module) if may_lose_writes else []
    submodules, inductors_work = done.submodules, compat.inductors_work()
    try:
        compiled = own_split.compile_and_announce(lambda x: original(output, x, *args), module)
    except Exception as error:
        if done.contract.get("static_shapes") and not all(map(torch.is_tensor, args[0])):
            vars(error)["branchsmith_is_outside_contract"] = True
        raise
    frame["is_inductors"] = compat.inductors_work() > inductors_work
    done.offered |= offered if done.submodules == submodules else set()
    return _noting_lost_writes(compiled, written) if written else compiled


def _noting_lost_writes(compiled: Call, written: list[int]) -> Call:
    """A graph's input may be a temporary of the call, whose lost write would show only later."""

    def run(*inputs: Any) -> Any:
        counted = [inputs[place] for place in written if not inputs[place].is_inference()]
        versions = [each._version for each in counted]
        results = compiled(*inputs)
        if any(each._version == version for each, version in zip(counted, versions, strict=True)):
            activity.current.on_lost_write()
        return results

    return run


def _install_global(original: Call, output: Any, name: str, value: Any) -> Any:
    is_graph = compat.is_compiled_graph(name, value)
    wrapped = _state.capture.wrap_graph(value, _state.frame) if is_graph else value
    return original(output, name, wrapped)


def _explain_recompile(original: Call, *args: Any, **kwargs: Any) -> Any:
    reasons = original(*args, **kwargs)
    _state.frame.update(recompile=True, failed_guards=[_guard_text(text) for text in reasons])
    return reasons


def _headline(message: str) -> str:
    if message.startswith("generic_jump"):
        return "Data-dependent branching"
    return activity.headline(message)


def _guard_text(text: str) -> str:
    """Without the compile id, the comment and addresses, which differ from run to run."""
    text = re.sub(r"^!?\d+/\d+\S*: |\s+#.*", "", text.strip().partition("\n")[0])
    return re.sub(r"(?<!\d\.)(\b|(?<=_))(0x[0-9a-f]{8,}|\d{9,})(\b|(?=_))", "<address>", text)


def _stack(summaries: Iterable[Any]) -> list[Record]:
    return [
        {
            "file": summary.filename,
            "line": summary.lineno or 0,
            "function": compat.source_name(summary.name),
            "text": linecache.getline(summary.filename, summary.lineno or 0).strip(),
        }
        for summary in summaries
        if not summary.filename.startswith(compat.TORCH_FOLDER)
    ]
