"""Watches Dynamo for what each documented rule is about. It changes nothing that Dynamo does."""

import functools
import types
import weakref
from collections.abc import Callable
from typing import Any

import torch

from branchsmith.backends.torch_hooks import compat, documented, hooks

Call = Callable[..., Any]

_HOOK_TABLES = ("forward_pre_hooks", "forward_hooks", "backward_pre_hooks", "backward_hooks")


def hook_tables(module: object = None) -> list[dict[int, object]]:
    """Those of a module, or else the global ones."""
    if module is None:
        return [getattr(torch.nn.modules.module, f"_global_{name}") for name in _HOOK_TABLES]
    return [vars(module).get(f"_{name}", {}) for name in _HOOK_TABLES]


def _hooks_of(module: object = None) -> list[object]:
    return [hook for table in hook_tables(module) for hook in (*table.values(), None)]


def _defaults_of(function: Any) -> list[object]:
    return [function.__defaults__, function.__kwdefaults__]


def _is_same(before: list[object], now: list[object]) -> bool:
    return list(map(id, before)) == list(map(id, now))


def hashes_by_address(value: object) -> bool:
    return issubclass(type(value), torch.Tensor) or (
        value is not None and documented.inherits_hash(type(value))
    )


class Watch:
    """Calls `note` with the name of each precondition that it sees."""

    def __init__(self, note: Callable[[str], None], is_user_file: documented.IsUserFile) -> None:
        self._note, self._is_user_file = note, is_user_file
        # By its id, each object whose state compiled code takes for granted.
        self._assumed: dict[int, tuple[str, Callable[[], Any], Call, list[object]]] = {}
        self._sets: list[Any] = []
        variables = compat.dynamo.variables
        for point, watcher in (
            ("compile_frame", self._on_frame),
            ("end_graph", self._on_end_of_graph),
            ("call_torch_function", self._on_torch_function),
        ):
            hooks.hook(point, functools.partial(_before, watcher))
        for owner, name, watcher in (
            (variables.builder.VariableBuilder, "__call__", self._on_value),
            (variables.functions.UserFunctionVariable, "__init__", self._on_function),
            (variables.functions.WrapperUserFunctionVariable, "__init__", self._on_wrapper),
            (variables.misc.NumpyVariable, "call_function", self._on_numpy_function),
            (variables.misc.WeakRefVariable, "__init__", lambda *_: note("object-lifetime")),
        ):
            hooks.patch(owner, name, functools.partial(_before, watcher))
        hooks.patch(compat.set_variable(), "__init__", self._make_set)
        convert = compat.dynamo.symbolic_convert
        hooks.patch(convert, "_detect_and_normalize_assert_statement", self._detect_assert)

    def take_broken_assumptions(self) -> set[str]:
        """The preconditions met by a change to something since Dynamo last read it."""
        broken = set()
        for key, (name, reference, read, before) in list(self._assumed.items()):
            if (owner := reference()) is None:
                del self._assumed[key]
            elif not _is_same(before, read(owner)):
                del self._assumed[key]
                broken.add(name)
                self._note(name)
        return broken

    def _assume(self, name: str, owner: object, read: Call) -> None:
        known = self._assumed.get(id(owner))
        if known is None or known[1]() is not owner:
            self._assumed[id(owner)] = (name, weakref.ref(owner), read, read(owner))

    def _is_users(self, function: object) -> bool:
        function = getattr(function, "__func__", function)
        code = getattr(function, "__code__", None)
        return code is not None and self._is_user_file(code.co_filename)

    def _on_frame(self, *_: Any) -> None:
        self._assume("late-global-hook", torch.nn.Module, lambda _: _hooks_of())
        if any(getattr(compat.dynamo.config, name, None) for name in documented.LOGGING_OPT_INS):
            self._note("opted-in")

    def _on_end_of_graph(self, output: Any, *_: Any) -> None:
        enters = (getattr(node.target, "__name__", "") for node in output.graph.nodes)
        if torch._C._is_any_autocast_enabled() or "_enter_autocast" in enters:
            self._note("backward-autocast")
        kinds = (
            compat.dynamo.variables.TensorVariable,
            compat.dynamo.variables.UserDefinedObjectVariable,
        )
        if any(issubclass(type(key.vt), kinds) for each in self._sets for key in each.items):
            self._note("stable-hashes")
        self._sets.clear()

    def _on_torch_function(self, variable: Any, translator: Any, *_: Any) -> None:
        if documented.asks_if_compiling(variable, translator):
            self._note("is-compiling")
        elif self._is_users(variable.value):
            self._note("allowed-in-graph")

    def _on_value(self, builder: Any, value: object) -> None:
        if issubclass(type(value), torch.nn.Module):
            self._assume("late-hook", value, _hooks_of)
        if issubclass(type(value), torch.nn.Module | torch.nn.Parameter):
            self._note("aliased-parameters")

    def _on_function(self, variable: Any, *args: Any) -> None:
        if args and type(args[0]) is types.FunctionType:
            self._assume("rebound-defaults", args[0], _defaults_of)
            if vars(args[0]).get("_dynamo_marked_constant") and self._is_users(args[0]):
                self._note("opted-in")

    def _on_wrapper(self, variable: Any, *args: Any) -> None:
        if args and hasattr(args[0], "cache_info") and self._is_users(args[0].__wrapped__):
            self._note("lru-cache")

    def _on_numpy_function(self, variable: Any, *_: Any) -> None:
        owner = type(getattr(variable.value, "__self__", None))
        modules = (owner.__module__, getattr(variable.value, "__module__", None) or "")
        if any(module.startswith("numpy.random") for module in modules):
            self._note("numpy-random")

    def _make_set(self, original: Call, variable: Any, *args: Any, **kwargs: Any) -> None:
        original(variable, *args, **kwargs)
        # torch's own code uses sets only to see what it has met before.
        if variable.source or not compat.traced_file().startswith(compat.TORCH_FOLDER):
            self._note("set-order")
            self._sets.append(variable)

    def _detect_assert(self, original: Call, *args: Any, **kwargs: Any) -> Any:
        if is_assert := original(*args, **kwargs):
            self._note("assert-rewritten")
        return is_assert


def _before(watcher: Call, original: Call, /, *args: Any, **kwargs: Any) -> Any:
    watcher(*args)
    return original(*args, **kwargs)
