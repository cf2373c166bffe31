"""Switches that each take away one difference which PyTorch intends.

The driver's triage/trial/documented.cc says what each is. A switch is never undone.
"""

import contextlib
import functools
import sys
import types
from collections.abc import Callable
from typing import Any

import torch

from branchsmith.backends.torch_hooks import compat, hooks

Call = Callable[..., Any]
IsUserFile = Callable[[str], bool]

LOGGING_OPT_INS = ("reorderable_logging_functions", "ignore_logging_functions")
_QUESTIONS = ("is_compiling", "is_dynamo_compiling")


def _setting(name: str, value: bool) -> Callable[[IsUserFile], None]:
    return lambda _: setattr(compat.dynamo.config, name, value)


RULES: dict[str, Callable[[IsUserFile], None]] = {
    "aliased-parameters": _setting("skip_no_tensor_aliasing_guards_on_parameters", False),
    "allowed-in-graph": lambda is_user_file: _ignore_promise("allow_in_graph", is_user_file),
    "assert-rewritten": _setting("rewrite_assert_with_torch_assert", False),
    "backward-autocast": lambda _: _leave_autocast_out_of_backward(),
    "late-hook": _setting("skip_nnmodule_hook_guards", False),
    "lru-cache": lambda is_user_file: _cache_nothing(is_user_file),
    "never-compiling": lambda _: hooks.hook("call_torch_function", _deny_compiling),
    "numpy-random": _setting("use_numpy_random_stream", True),
    "opted-in": lambda is_user_file: _ignore_opt_ins(is_user_file),
    "set-order": lambda _: _order_sets(lambda added: list(set(added))),
    "sets-reversed": lambda _: _order_sets(lambda added: added[::-1]),
    "sets-run-eagerly": lambda _: hooks.patch(compat.set_variable(), "__init__", _skip_frame),
}


def switch_on(rule: str, is_user_file: IsUserFile) -> None:
    """A rule that is not in RULES, such as "object-lifetime", is applied by the worker."""
    if rule in RULES:
        RULES[rule](is_user_file)


def can_leave_autocast_out() -> bool:
    return hasattr(compat.config_of("_functorch"), "backward_pass_autocast")


def _leave_autocast_out_of_backward() -> None:
    if can_leave_autocast_out():
        compat.config_of("_functorch").backward_pass_autocast = "off"


def carry_autocast_into_backward() -> Callable[[int], None]:
    """Runs backward passes as compiled ones assume. Call the result before each event."""
    dtypes: dict[str, torch.dtype] = {}

    def remember(index: int) -> None:
        for device in filter(torch.is_autocast_enabled, ("cpu", "cuda")):
            dtypes[device] = torch.get_autocast_dtype(device)

    def run_backward(original: Call, *args: Any, **kwargs: Any) -> Any:
        with contextlib.ExitStack() as contexts:
            for device, dtype in dtypes.items():
                contexts.enter_context(torch.autocast(device, dtype))
            return original(*args, **kwargs)

    hooks.hook("run_backward", run_backward)
    return remember


def asks_if_compiling(variable: Any, translator: Any) -> bool:
    is_question = getattr(variable.value, "__name__", "") in _QUESTIONS
    return is_question and not translator.f_code.co_filename.startswith(compat.TORCH_FOLDER)


def affirm_compiling(is_in_event: Callable[[], bool]) -> None:
    """Eager code takes the compiler's path too, so what is compared is what users run."""

    def is_affirmed() -> bool:
        frame: types.FrameType | None = sys._getframe(2)
        # The deprecated spellings pass the question on.
        while frame and frame.f_code.co_name == "is_compiling" and is_torchs(frame):
            frame = frame.f_back
        return is_in_event() and frame is not None and not is_torchs(frame)

    def is_torchs(frame: types.FrameType) -> bool:
        return frame.f_code.co_filename.startswith(compat.TORCH_FOLDER)

    # Dynamo knows these functions by their identity, so only their code is replaced.
    for name in _QUESTIONS:
        question = getattr(torch.compiler, name)
        scope = question.__globals__
        scope["branchsmith_is_affirmed"] = is_affirmed
        scope[f"branchsmith_{name}"] = types.FunctionType(question.__code__, scope)
        source = f"lambda: branchsmith_is_affirmed() or branchsmith_{name}()"
        question.__code__ = eval(compile(source, question.__code__.co_filename, "eval")).__code__


def _deny_compiling(original: Call, variable: Any, translator: Any, *args: Any) -> Any:
    if asks_if_compiling(variable, translator):
        return compat.dynamo.variables.ConstantVariable.create(False)
    return original(variable, translator, *args)


def _ignore_promise(decorator: str, is_user_file: IsUserFile) -> None:
    def promise(original: Call, function: Any, *args: Any, **kwargs: Any) -> Any:
        code = getattr(function, "__code__", None)
        is_users = code and is_user_file(code.co_filename)
        return function if is_users else original(function, *args, **kwargs)

    hooks.patch(compat.dynamo, decorator, promise)


def _ignore_opt_ins(is_user_file: IsUserFile) -> None:
    """Ignores what lets Dynamo skip calls, or make them later."""

    def compile_frame(original: Call, *args: Any, **kwargs: Any) -> Any:
        for name in LOGGING_OPT_INS:
            getattr(compat.dynamo.config, name, set()).clear()
        return original(*args, **kwargs)

    _ignore_promise("assume_constant_result", is_user_file)
    hooks.hook("compile_frame", compile_frame)


def _cache_nothing(is_user_file: IsUserFile) -> None:
    def lru_cache(original: Call, maxsize: Any = 128, typed: bool = False) -> Any:
        def decorate(function: Any, size: int | None = maxsize) -> Any:
            code = getattr(function, "__code__", None)
            return original(0 if code and is_user_file(code.co_filename) else size, typed)(function)

        return decorate(maxsize, 128) if callable(maxsize) else decorate

    hooks.patch(functools, "lru_cache", lru_cache)


def _skip_frame(*_: Any, **__: Any) -> None:
    raise compat.errors.SkipFrame("it uses a set")


def _order_sets(arrange: Callable[[list[Any]], list[Any]]) -> None:
    """Dynamo keeps a set's items in a dict, which it reads in many places."""
    histories: dict[int, tuple[object, dict[object, None]]] = {}

    def read(variable: Any) -> Any:
        items = vars(variable)["items"]
        _, added = histories.setdefault(id(items), (items, {}))
        if getattr(variable, "source", None):
            return items
        keys = {_member_for(key.vt): key for key in items}
        added.update(dict.fromkeys(keys))
        # Where two items want one slot, the order in which they were added decides.
        in_order = arrange([value for value in added if value in keys])
        if in_order != list(keys):
            items.update([(keys[value], items.pop(keys[value])) for value in in_order])
        return items

    compat.set_variable().items = property(
        read, lambda variable, items: vars(variable).update(items=items)
    )


def _member_for(variable: Any) -> object:
    """What Python's set holds in its place. If that is not known, the variable stands for it."""
    if variable.is_python_constant():
        return variable.as_python_constant()
    value = vars(variable).get("value")
    return value if value is not None and inherits_hash(type(value)) else variable


def inherits_hash(cls: type) -> bool:
    """Whether its instances hash by their addresses, as those of `object` do."""
    return type.__getattribute__(cls, "__hash__") is vars(object)["__hash__"]
