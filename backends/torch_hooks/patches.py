"""Changes settings and the source of functions in a running process, and changes them back.

harness/protocol/patch.h describes a patch.
"""

import ast
import builtins
import contextlib
import dis
import functools
import importlib
import inspect
import linecache
import os
import sys
import textwrap
import types
import zlib
from collections.abc import Sequence
from typing import Any

import torch.compiler.config

Patch = dict[str, str]
Edits = tuple[tuple[str, str], ...]

_START_FOLDER = os.getcwd()


class _InUse:
    patches: Sequence[Patch] = ()
    undo = contextlib.ExitStack()


def use(patches: Sequence[Patch]) -> None:
    """From now on exactly these are in force. Raises an error if one does not fit."""
    if list(patches) == list(_InUse.patches):
        return
    _InUse.undo.close()
    _InUse.patches = ()
    with contextlib.ExitStack() as undo:
        edits: dict[types.FunctionType, Edits] = {}
        for patch in patches:
            if patch["setting"]:
                _set(undo, *_place_of(patch["setting"]), _evaluated(patch))
            else:
                function = _function(patch["function"])
                edits[function] = (*edits.get(function, ()), (patch["old"], patch["new"]))
        for function, own in edits.items():
            code = _edited(function.__code__, own)
            added = _globals_read_by(code) - _globals_read_by(function.__code__)
            if missing := added - function.__globals__.keys() - vars(builtins).keys():
                raise NameError(f"the module of {code.co_name} has no {min(missing)}")
            _set(undo, function, "__code__", code)
        _InUse.patches = patches
        _keep_caches_apart(undo, tag())
        _InUse.undo = undo.pop_all()


def tag() -> str:
    """Differs for each set of patches that is in force, and is empty for none."""
    return f" patches {zlib.crc32(repr(_InUse.patches).encode())}" if _InUse.patches else ""


def _set(undo: contextlib.ExitStack, owner: Any, name: str, value: Any) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _keep_caches_apart(undo: contextlib.ExitStack, tag: str) -> None:
    """The keys of torch's caches know nothing of the edits. Others add to the tag meanwhile."""
    config: Any = torch.compiler.config
    config.cache_key_tag += tag
    undo.callback(lambda: setattr(config, "cache_key_tag", config.cache_key_tag.replace(tag, "")))


def _module(name: str) -> types.ModuleType:
    """The user's may lie in the working folder, as a backend's does."""
    if name.partition(".")[0] not in sys.modules and _START_FOLDER not in sys.path:
        sys.path.append(_START_FOLDER)
    return importlib.import_module(name)


def _place_of(setting: str) -> tuple[Any, str]:
    module, _, path = setting.partition(":")
    *owners, name = path.split(".")
    return functools.reduce(getattr, owners, _module(module)), name


def _evaluated(patch: Patch) -> Any:
    module = _module(patch["setting"].partition(":")[0])
    return eval(patch["value"], {"torch": torch, **vars(module)})


@functools.cache
def _function(reference: str) -> types.FunctionType:
    module, _, expression = reference.partition(":")
    found = eval(expression, dict(vars(_module(module))))
    found = inspect.unwrap(getattr(found, "fget", None) or getattr(found, "__func__", found))
    if not isinstance(found, types.FunctionType):
        raise TypeError(f"{reference} is no Python function")
    return found


@functools.cache
def _edited(code: types.CodeType, edits: Edits) -> types.CodeType:
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    source = "".join(inspect.getblock(lines))
    for old, new in edits:
        source = _replaced(source, old, new, code.co_name) if old else source
    definition: Any = ast.parse("if 1:\n" * source[0].isspace() + source)
    while not isinstance(definition, ast.FunctionDef):
        definition = definition.body[0]
    for old, new in edits:
        definition.body[:0] = [] if old else ast.parse(textwrap.dedent(new)).body
    # The function's own cells must be cells again, and in the same places.
    cells = ", ".join(code.co_freevars)
    outer: Any = ast.parse(f"def outer({cells}):\n def inner(): {cells or 'pass'}")
    definition.body.append(ast.If(ast.Constant(False), outer.body[0].body[0].body, []))
    definition.decorator_list, outer.body[0].body = [], [definition]
    if definition.name not in code.co_freevars:
        outer.body[0].body.insert(0, ast.Global([definition.name]))
    ast.increment_lineno(ast.fix_missing_locations(outer), max(code.co_firstlineno - 2, 0))
    future = importlib.import_module("__future__").annotations.compiler_flag
    made = compile(outer, code.co_filename, "exec", code.co_flags & future, dont_inherit=True)
    return _inner(_inner(made, "outer"), definition.name)


@functools.cache
def _globals_read_by(code: types.CodeType) -> frozenset[str]:
    """Without those that it assigns itself."""
    steps = list(dis.get_instructions(code))
    inner = (x for x in code.co_consts if isinstance(x, types.CodeType))
    read = frozenset(x.argval for x in steps if x.opname == "LOAD_GLOBAL")
    assigned = {x.argval for x in steps if x.opname == "STORE_GLOBAL"}
    return read.union(*map(_globals_read_by, inner)) - assigned


def _inner(code: types.CodeType, name: str) -> types.CodeType:
    return next(x for x in code.co_consts if isinstance(x, types.CodeType) and x.co_name == name)


def _replaced(source: str, old: str, new: str, name: str) -> str:
    """Further lines of `new` are indented from the line on which `old` starts."""
    if source.count(old) != 1:
        raise ValueError(f"{name} has {old!r} {source.count(old)} times")
    line = source[source.rfind("\n", 0, source.index(old)) + 1 :]
    margin = line[: len(line) - len(line.lstrip(" "))]
    return source.replace(old, new.rstrip("\n").replace("\n", "\n" + margin))
