"""Switches that each take away one difference which PyTorch intends.

A difference that goes away under a switch is that documented one. The driver's
triage/trial/documented.cc says what each is. A switch is never undone, so the process is
not used again.
"""

import functools
from collections.abc import Callable
from typing import Any

from branchsmith.backends.torch_hooks import compat, hooks

Call = Callable[..., Any]
IsUserFile = Callable[[str], bool]


def _setting(name: str, value: bool) -> Callable[[IsUserFile], None]:
    return lambda _: setattr(compat.dynamo.config, name, value)


RULES: dict[str, Callable[[IsUserFile], None]] = {
    "aliased-parameters": _setting("skip_no_tensor_aliasing_guards_on_parameters", False),
    "assert-rewritten": _setting("rewrite_assert_with_torch_assert", False),
    "backward-autocast": lambda _: _leave_autocast_out_of_backward(),
    "is-compiling": lambda _: hooks.hook("call_torch_function", _deny_compiling),
    "late-hook": _setting("skip_nnmodule_hook_guards", False),
    "lru-cache": lambda is_user_file: _cache_nothing(is_user_file),
    "numpy-random": _setting("use_numpy_random_stream", True),
    "opted-in": lambda is_user_file: _ignore_promises(is_user_file),
    "set-order": lambda _: _order_sets_as_python_does(compat.set_variable()),
    "sets-run-eagerly": lambda _: hooks.patch(compat.set_variable(), "__init__", _skip_frame),
}


def switch_on(rule: str, is_user_file: IsUserFile) -> None:
    """A rule that is not in RULES, such as "object-lifetime", is applied by the session."""
    if rule in RULES:
        RULES[rule](is_user_file)


def _leave_autocast_out_of_backward() -> None:
    if hasattr(compat.config_of("_functorch"), "backward_pass_autocast"):
        compat.config_of("_functorch").backward_pass_autocast = "off"


def _deny_compiling(original: Call, variable: Any, translator: Any, *args: Any) -> Any:
    questions = ("is_compiling", "is_dynamo_compiling")
    is_question = getattr(variable.value, "__name__", "") in questions
    if is_question and not translator.f_code.co_filename.startswith(compat.TORCH_FOLDER):
        return compat.dynamo.variables.ConstantVariable.create(False)
    return original(variable, translator, *args)


def _ignore_promises(is_user_file: IsUserFile) -> None:
    """Ignores the script's opt-ins, such as assume_constant_result, that let Dynamo skip calls."""

    def promise(original: Call, function: Any, *args: Any, **kwargs: Any) -> Any:
        code = getattr(function, "__code__", None)
        is_users = code and is_user_file(code.co_filename)
        return function if is_users else original(function, *args, **kwargs)

    def compile_frame(original: Call, *args: Any, **kwargs: Any) -> Any:
        for name in ("reorderable_logging_functions", "ignore_logging_functions"):
            getattr(compat.dynamo.config, name, set()).clear()
        return original(*args, **kwargs)

    for name in ("assume_constant_result", "allow_in_graph"):
        hooks.patch(compat.dynamo, name, promise)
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


def _order_sets_as_python_does(set_variable: Any) -> None:
    """Dynamo keeps a set's items in a dict, which it reads in many places."""
    histories: dict[int, tuple[object, dict[object, None]]] = {}

    def read(variable: Any) -> Any:
        items = vars(variable)["items"]
        _, added = histories.setdefault(id(items), (items, {}))
        if getattr(variable, "source", None) or not all(k.vt.is_python_constant() for k in items):
            return items
        keys = {key.vt.as_python_constant(): key for key in items}
        added.update(dict.fromkeys(keys))
        # Where two items want one slot, the order in which they were added decides.
        in_order = list({value for value in added if value in keys})
        if in_order != list(keys):
            items.update([(keys[value], items.pop(keys[value])) for value in in_order])
        return items

    set_variable.items = property(read, lambda variable, items: vars(variable).update(items=items))
