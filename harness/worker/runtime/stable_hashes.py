"""The switch that gives a set of tensors, modules or user's objects one order in every process."""

import builtins
import contextlib
import dis
import sys
import types
from typing import Any

import torch

from branchsmith.backends.torch_hooks import documented, hooks
from branchsmith.worker import _native
from branchsmith.worker.runtime.user_code import is_user_file

_PYTHONS_BUILD_CLASS = builtins.__build_class__
_NUMBERS_PER_EVENT = 1 << 32
# What only the compiler hashes is numbered apart, since the eager side has no such objects.
_next_for_compiler = 1 << 60


def users_code_makes_sets() -> bool:
    """A set can be gone before the first call, and have decided the order of its inputs."""
    codes = []
    frame: types.FrameType | None = sys._getframe()
    while frame:
        codes += [frame.f_code] if is_user_file(frame.f_code.co_filename) else []
        frame = frame.f_back
    for module in list(sys.modules.values()):
        names = object.__getattribute__(module, "__dict__") if _is_module(module) else {}
        if isinstance(path := names.get("__file__"), str) and is_user_file(path):
            with contextlib.suppress(Exception):
                codes.append(names["__loader__"].get_code(names["__name__"]))
    return any(map(_makes_sets, codes))


def _is_module(value: object) -> bool:
    return issubclass(type(value), types.ModuleType)


def _makes_sets(code: object) -> bool:
    return isinstance(code, types.CodeType) and (
        not {"set", "frozenset", "WeakSet"}.isdisjoint(code.co_names)
        or dis.opmap["BUILD_SET"] in code.co_code[::2]
        or any(map(_makes_sets, code.co_consts))
    )


def switch_on() -> None:
    classes = [torch.nn.Module]
    for cls in classes:
        classes += type.__subclasses__(cls)
        if documented.inherits_hash(cls):
            _native.hash_by_number(cls)
    _native.hash_by_number(torch.Tensor)
    _native.hash_by_number(torch.nn.Parameter)
    _native.hash_scripts_functions_by_number()
    builtins.__build_class__ = _build_class
    hooks.hook("compile_frame", _compile_frame)


def start_event(index: int) -> None:
    """The sides hash different numbers of objects within a call, which must not carry over."""
    _native.number_from((index + 1) * _NUMBERS_PER_EVENT)


def _build_class(body: Any, /, *args: Any, **kwargs: Any) -> Any:
    cls = _PYTHONS_BUILD_CLASS(body, *args, **kwargs)
    is_plain = isinstance(cls, type) and documented.inherits_hash(cls)
    if is_plain and (is_user_file(body.__code__.co_filename) or issubclass(cls, torch.nn.Module)):
        _native.hash_by_number(cls)
    return cls


def _compile_frame(original: hooks.Hook, *args: Any, **kwargs: Any) -> Any:
    global _next_for_compiler
    outer = _native.number_from(_next_for_compiler), builtins.__build_class__
    # Dynamo can trace a class statement only with Python's own builder.
    builtins.__build_class__ = _PYTHONS_BUILD_CLASS
    try:
        return original(*args, **kwargs)
    finally:
        _next_for_compiler, builtins.__build_class__ = _native.number_from(outer[0]), outer[1]
