"""The settings of torch.compile that a script has changed."""

import ast
import importlib
import sys
from typing import Any

import torch

_CONFIGS = ("torch._dynamo.config", "torch._functorch.config", "torch._inductor.config")
_OF_PROCESS = {
    "torch.set_default_dtype": torch.get_default_dtype,
    "torch.set_num_threads": torch.get_num_threads,
    "torch.use_deterministic_algorithms": torch.are_deterministic_algorithms_enabled,
}


def read() -> dict[str, Any]:
    values = {setter: get() for setter, get in _OF_PROCESS.items()}
    for name in _CONFIGS:
        for key, value in importlib.import_module(name).get_config_copy().items():
            values[f"{name}.{key}"] = value if _literal(value) else _current(name, key)
    return values


def changes(before: dict[str, Any], options: dict[str, Any]) -> list[dict[str, str]]:
    """As the protocol's ChangedSetting. `options` are those of `torch.compile`."""
    now = read() | {f"torch._inductor.config.{key}": value for key, value in options.items()}
    found = []
    for name, value in now.items():
        old = before.get(name)
        if value is not old and value != old and (spelled := _literal(value) or _global(value)):
            form = "{}({})" if name in _OF_PROCESS else "{} = {}"
            undo = form.format(name, _literal(old)) if _literal(old) else ""
            found.append({"name": name, "code": form.format(name, spelled), "undo": undo})
    return found


def _current(config: str, key: str) -> Any:
    """The object itself, where `get_config_copy` has a deep copy."""
    value: Any = importlib.import_module(config)
    for part in key.split("."):
        value = getattr(value, part)
    return value


def _literal(value: Any) -> str:
    try:
        is_literal = isinstance(value, torch.dtype) or ast.literal_eval(repr(value)) == value
    except (ValueError, SyntaxError, TypeError):
        return ""
    return repr(value) if is_literal else ""


def _global(value: Any) -> str:
    names = vars(sys.modules["__main__"])
    return next((name for name, each in names.items() if each is value), "")
