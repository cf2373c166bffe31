"""Functions and classes: the globals, cells and attributes that the user's code can reach."""

import collections
import dis
import functools
import inspect
import random
import types
from collections.abc import Iterable
from typing import Any

from branchsmith.worker._native import Kind
from branchsmith.worker.contents.base import (
    IT,
    Contents,
    Member,
    atom,
    attributes,
    is_user_class,
    named,
    parts,
)
from branchsmith.worker.runtime.user_code import is_user_file


# A library such as transformers has thousands of functions, and each call may reach all of them.
@functools.lru_cache(maxsize=1 << 16)
def _names_in(code: types.CodeType) -> tuple[list[str], list[str]]:
    """The globals that the code can reach, and all of its names."""
    global_names = {
        instruction.argval
        for instruction in dis.get_instructions(code)
        if instruction.opname.endswith(("_GLOBAL", "LOAD_NAME"))
    }
    if "globals" in global_names:
        global_names |= {text for text in code.co_consts if isinstance(text, str)}
    names = set(code.co_names)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            global_names.update(_names_in(inner)[0])
            names.update(_names_in(inner)[1])
    return sorted(global_names), sorted(names)


def _through_modules(member: Member, names: list[str], seen: set[int]) -> Iterable[Member]:
    """A user's module stands for those of its globals that the code names."""
    label, access, value = member
    if type(value) is not types.ModuleType:
        yield member
    elif id(value) not in seen and is_user_file(vars(value).get("__file__") or ""):
        seen.add(id(value))
        for name in names:
            if name in vars(value):
                inner = (f"{label}.{name}", f"{access}.{name}", vars(value)[name])
                yield from _through_modules(inner, names, seen)


def _cells(function: Any) -> list[Member]:
    names = function.__code__.co_freevars
    return [
        (names[index], f"{IT}.__closure__[{index}].cell_contents", cell.cell_contents)
        for index, cell in enumerate(function.__closure__ or ())
        # The class of an annotation's scope is read as a class, without Python's own entries.
        if cell != types.CellType() and names[index] != "__classdict__"
    ]


def _is_users_function(value: Any) -> bool:
    return type(value) is types.FunctionType and is_user_file(value.__code__.co_filename)


def read_function(function: Any) -> Contents:
    code = function.__code__
    if not is_user_file(code.co_filename):
        if "__wrapped__" in vars(function):
            return read_wrapper(function)
        # A library's decorator need not say what it wraps.
        if wrapped := [cell for cell in _cells(function) if _is_users_function(cell[2])]:
            return Contents(Kind.SCOPE, "function", function.__qualname__, members=wrapped)
        return atom(function, f"{function.__module__}.{function.__qualname__}")
    global_names, names = _names_in(code)
    reached: list[Member] = [
        (name, f"{IT}.__globals__[{name!r}]", function.__globals__[name])
        for name in global_names
        if name in function.__globals__
    ]
    reached += _cells(function)
    seen: set[int] = set()
    members = [found for member in reached for found in _through_modules(member, names, seen)]
    defaults = [(name, getattr(function, name)) for name in ("__defaults__", "__kwdefaults__")]
    # functools.wraps copies in the attributes of whatever it wraps, such as a whole module's.
    own = [] if "__wrapped__" in vars(function) else attributes(function)
    members += named((name, value) for name, value in defaults if value) + own
    text = f"{code.co_name} of line {code.co_firstlineno}"
    return Contents(Kind.SCOPE, "function", text, members=members)


def read_wrapper(wrapper: Any) -> Contents:
    inner = inspect.unwrap(wrapper)
    return Contents(Kind.TUPLE, "wrapper", members=[(".__wrapped__", f"unwrap({IT})", inner)])


def read_builtin(function: Any) -> Contents:
    owner = getattr(function, "__self__", None)
    if type(owner) in (list, dict, set, collections.deque, random.Random):
        return parts("__name__", "__self__")(function)
    return atom(function, function.__qualname__)


def read_class(cls: type) -> Contents:
    if not is_user_class(cls):
        return atom(cls, f"{cls.__module__}.{cls.__qualname__}")
    pairs = [
        (name, value)
        for name, value in vars(cls).items()
        if isinstance(value, types.FunctionType)
        or not name.startswith(("__", "_abc_", "_backward"))
    ]
    members: list[Member] = [
        (f"{cls.__name__}{label}", f"vars({IT})[{label[1:]!r}]", value)
        for label, _, value in named(pairs)
    ]
    members.append((".__bases__", "", cls.__bases__))
    return Contents(Kind.SCOPE, "class", cls.__name__, members=members)
