"""Leaves out work inside torch that no verdict depends on.

Each shortcut first reads what it replaces, so it is not taken where a version lacks that.
test_shortcuts.py and test_dense.py in tests/end_to_end show that outcomes stay the same.
"""

import copy
import ctypes
import dataclasses
import dis
import functools
import importlib
import os
import sys
import threading
import traceback
import types
import weakref
from collections.abc import Callable
from typing import Any

from branchsmith.backends.torch_hooks import compat, hooks, inductor_shortcuts

Call = Callable[..., Any]
Shortcut = Callable[[], None]


def take_for_every_run() -> list[str]:
    """Returns the names of the shortcuts that do not apply to this torch."""
    return _take(_no_guard_profile, _no_collection_after_each_frame, _no_early_compile_pool)


def take_for_fuzzing() -> list[str]:
    """Riskier shortcuts. What is found with them is confirmed in a process without them."""
    return _take(
        _no_frame_hook_while_compiling,
        _no_compilation_metrics,
        _no_stack_above_dynamo,
        _no_stack_of_fake_modes,
        _one_frame_per_captured_stack,
        _no_carets_in_stacks,
        _no_function_names_in_trace_log,
        _file_names_shortened_once,
        _instruction_sizes_from_a_table,
        _instructions_compared_natively,
        _instructions_copied_directly,
        _resume_functions_reassembled_once,
        _no_unused_philox_state,
        _plain_settings_read_directly,
    )


def take_for_inductor() -> list[str]:
    """The same, for a campaign that lowers its programs with Inductor."""
    return _take(*inductor_shortcuts.ALL)


def free_what_reset_keeps() -> list[str]:
    """For after a reset of Dynamo, once nothing of the programs so far will run again."""
    return _take(_free_guards, _free_code, _free_graph_sources, _free_timings)


def _take(*shortcuts: Shortcut) -> list[str]:
    missed = []
    for shortcut in shortcuts:
        try:
            shortcut()
        except (AttributeError, ImportError):
            missed.append(shortcut.__name__)
    return missed


def _module(name: str) -> Any:
    return importlib.import_module(f"torch.{name}")


def _replace(owner: Any, name: str, value: Any) -> None:
    getattr(owner, name)
    setattr(owner, name, value)


def _no_guard_profile() -> None:
    # It flushes the processor's cache to time the guards, for a log. They are still checked once.
    _replace(_module("_dynamo.guards"), "profile_guard_manager", lambda *args, **kwargs: 0.0)


def _no_collection_after_each_frame() -> None:
    # A supported setting.
    _replace(compat.dynamo.config, "run_gc_after_compile", False)


def _no_early_compile_pool() -> None:
    # Its process imports torch again, and only Triton's kernels need it. They still start it.
    os.environ.setdefault("TORCH_WARM_POOL", "0")


def _no_frame_hook_while_compiling() -> None:
    # While Dynamo compiles, its hook only passes each frame on, but having any hook keeps Python
    # from inlining calls. A compiled call from inside the compiler installs the hook again.
    api, pointer = ctypes.pythonapi, ctypes.c_void_p
    get = ctypes.PYFUNCTYPE(pointer, pointer)(("_PyInterpreterState_GetEvalFrameFunc", api))
    put = ctypes.PYFUNCTYPE(None, pointer, pointer)(("_PyInterpreterState_SetEvalFrameFunc", api))
    interpreter = ctypes.PYFUNCTYPE(pointer)(("PyInterpreterState_Get", api))()
    default = ctypes.cast(api._PyEval_EvalFrameDefault, pointer)

    def compile_frame(original: Call, *args: Any, **kwargs: Any) -> Any:
        if threading.active_count() > 1:  # The hook is shared.
            return original(*args, **kwargs)
        hook = get(interpreter)
        put(interpreter, default)
        try:
            return original(*args, **kwargs)
        finally:
            put(interpreter, hook)

    hooks.hook("compile_frame", compile_frame)


def _no_compilation_metrics() -> None:
    # A record per frame, with every setting as JSON. torch itself ignores errors in making it.
    _replace(_module("_dynamo.utils").get_metrics_context(), "_on_exit", lambda *args: None)


def _no_stack_above_dynamo() -> None:
    # The callers of the compiled function, for the logs of breaks and side effects. The stack
    # inside it, which says where a break is, comes from elsewhere.
    errors = compat.errors
    name = "_extract_stack_with_positions"
    _replace(errors, name if hasattr(errors, name) else "extract_stack", traceback.StackSummary)


def _no_stack_of_fake_modes() -> None:
    # Where each mode was made, for the later lines of an error about mixing two.
    without = types.SimpleNamespace(**{**vars(traceback), "extract_stack": traceback.StackSummary})
    _replace(_module("_subclasses.fake_tensor"), "traceback", without)


def _one_frame_per_captured_stack() -> None:
    # Where in torch each guard, symbol and metric was made, for comments and logs.
    captured = _module("utils._traceback").CapturedTraceback

    class Innermost(captured):  # type: ignore[misc,valid-type]
        def summary(self) -> traceback.StackSummary:
            return traceback.StackSummary.from_list([(*self.place, "")])

    def extract(*, skip: int = 0, **_: bool) -> Any:
        frame = sys._getframe(1)
        for _level in range(skip):
            frame = frame.f_back or frame
        stack = Innermost(None)
        stack.place = (frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
        return stack

    _replace(captured, "extract", staticmethod(extract))


def _no_carets_in_stacks() -> None:
    # Python parses a line in order to underline it, and Dynamo formats a stack for every node.
    def format_frame(_: Any, frame: traceback.FrameSummary, **__: Any) -> str:
        place = f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n'
        return f"{place}    {frame.line}\n" if frame.line else place

    _replace(traceback.StackSummary, "format_frame_summary", format_frame)


def _no_function_names_in_trace_log() -> None:
    # Dynamo tokenizes each file that it traces, for the header of a log line.
    _replace(_module("_dynamo.symbolic_convert"), "get_funcname", lambda file, line: None)


def _file_names_shortened_once() -> None:
    # A pure function of two paths, called for the comment on each guard.
    stacks = _module("utils._traceback")
    stacks.shorten_filename = functools.lru_cache(stacks.shorten_filename)


def _instruction_sizes_from_a_table() -> None:
    # torch's own answers, each of which it gets by converting a whole C++ vector to a list.
    bytecode = _module("_dynamo.bytecode_transformation")
    ask = bytecode.instruction_size
    sizes: dict[int, int] = {}

    def instruction_size(instruction: Any) -> int:
        try:
            return sizes[instruction.opcode]
        except KeyError:
            return sizes.setdefault(instruction.opcode, ask(instruction))

    bytecode.instruction_size = instruction_size


def _instructions_compared_natively() -> None:
    # torch spells out in Python the comparison by identity that `object` has.
    instruction = _module("_dynamo.bytecode_transformation").Instruction
    if instruction.__eq__.__code__.co_names == ("id",):
        instruction.__hash__, instruction.__eq__ = object.__hash__, object.__eq__


def _instructions_copied_directly() -> None:
    # The same deep copy, without going through pickling's protocol for each instruction.
    instruction = _module("_dynamo.bytecode_transformation").Instruction
    names = [field.name for field in dataclasses.fields(instruction)]
    immutable = {type(None), bool, int, str, getattr(dis, "Positions", int)}

    def deep_copy(original: Any, memo: dict[int, Any]) -> Any:
        clone = memo[id(original)] = object.__new__(type(original))
        for name in names:
            value = getattr(original, name)
            setattr(clone, name, value if type(value) in immutable else copy.deepcopy(value, memo))
        return clone

    instruction.__deepcopy__ = deep_copy


def _resume_functions_reassembled_once() -> None:
    # To look an offset up, Dynamo takes a resume function apart, assembles it unchanged and drops
    # the result. That could fail, so it is still done once for each function.
    bytecode = _module("_dynamo.bytecode_transformation")
    cleaned_instructions = bytecode.cleaned_instructions
    look_ups = ("find_orig_offset_transform", "find_new_offset", "remap_block_offsets")
    assembled = None

    def transform(original: Call, code: types.CodeType, visit: Call) -> Any:
        nonlocal assembled
        if visit.__name__ not in look_ups:
            return original(code, visit)
        if code is assembled:
            return visit(cleaned_instructions(code), {})
        result, assembled = original(code, visit), code
        return result

    hooks.patch(_module("_dynamo.resume_execution"), "transform_code_object", transform)


def _no_unused_philox_state() -> None:
    # AOTAutograd makes a dozen empty fake tensors per graph, which only this setting reads.
    config = compat.config_of("_functorch")
    config.functionalize_rng_ops  # noqa: B018

    def reset(original: Call, state: Any) -> None:
        if config.functionalize_rng_ops:
            original(state)

    hooks.patch(_module("_decomp.decompositions_for_rng").PhiloxState, "reset", reset)


def _plain_settings_read_directly() -> None:
    # Each read of a setting first fails as a module's attribute, with a message put together, and
    # Dynamo reads some for every instruction.
    modules = _module("utils._config_module")
    unset = modules._UNSET_SENTINEL

    class Override:
        """Every write to a setting goes through this, and ends the shortcut for it."""

        def __init__(self, owner: type, name: str, variable: Any) -> None:
            self.owner, self.name, self.variable = owner, name, variable
            self.get, self.reset = variable.get, variable.reset

        def set(self, value: Any) -> Any:
            if self.name in vars(self.owner):
                delattr(self.owner, self.name)
            return self.variable.set(value)

    for config in map(_module, ("_dynamo.config", "_functorch.config", "fx.experimental._config")):
        for name, entry in config._config.items():
            sources = (entry.env_value_force, entry.env_value_default, entry.user_override.get())
            is_plain = not (entry.alias or entry.justknob or entry.deprecated or entry.hide)
            is_default = all(source is unset for source in sources)
            if is_plain and is_default and isinstance(entry.default, int | None):
                entry.user_override = Override(type(config), name, entry.user_override)
                setattr(type(config), name, entry.default)


def _free_guards() -> None:
    # Each waits to invalidate its cache entry, which has gone, when a guarded object dies.
    manager = _module("_dynamo.guards").CheckFunctionManager
    for finalizer, info in list(weakref.finalize._registry.items()):  # type: ignore[attr-defined]
        method = getattr(info.func, "func", info.func)
        if isinstance(getattr(method, "__self__", None), manager):
            finalizer.detach()


def _free_code() -> None:
    # A cache without a limit. Through the code it holds each program's globals.
    _module("_dynamo.guards").code_framelocals_names_reversed_cached.cache_clear()


def _free_graph_sources() -> None:
    # Kept for tracebacks.
    _module("fx.graph_module")._loader.eval_cache.clear()


def _free_timings() -> None:
    # Kept for a report.
    _module("_dynamo.utils").compilation_time_metrics.clear()
