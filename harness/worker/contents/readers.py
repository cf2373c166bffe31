"""Chooses how to read an object by its type."""

import argparse
import array
import collections
import enum
import functools
import io
import itertools
import random
import sys
import types
import weakref
from collections.abc import Callable
from typing import Any, cast

import torch

from branchsmith.worker._native import Kind
from branchsmith.worker.contents import iterators, tensors
from branchsmith.worker.contents.base import (
    IT,
    Contents,
    Member,
    atom,
    attributes,
    instance,
    is_user_class,
    named,
    parts,
    skipped,
    state,
)
from branchsmith.worker.contents.code import read_builtin, read_class, read_function, read_wrapper
from branchsmith.worker.contents.models import read_module, read_optimizer
from branchsmith.worker.runtime import lifetimes
from branchsmith.worker.standalone.common import sorted_members

# Each is shown every object before it is read.
watchers: list[Callable[[Any], None]] = []


def of(value: Any) -> Contents:
    try:
        for watcher in watchers:
            watcher(value)
        contents = _reader(cast(Any, type(value)))(value)
        return contents._replace(members=list(contents.members))
    except Exception as error:
        return skipped(value, f"reading it raises {type(error).__name__}")


class _Unordered:
    """Stands for the members of a set that cannot be paired with another run's."""


def _set(value: Any) -> Contents:
    base: Any = set if isinstance(value, set) else frozenset
    items = sorted_members(base.__iter__(value))
    members: list[Member] = [(".<size>", f"len({IT})", base.__len__(value))]
    if len(items) < base.__len__(value):
        members.append((".<other members>", "", _Unordered()))
    kind = Kind.ORDERED if base is set else Kind.TUPLE
    return Contents(kind, type(value).__name__, "", items, f"members({IT})", members)


def _container(value: Any, items: Any, **more: object) -> Contents:
    """A reproducer has to get at the items past a `__getitem__` that the script has written."""
    source = ""
    if isinstance(type(value).__getitem__, types.FunctionType):
        base = "list" if isinstance(value, list) else "__import__('collections').deque"
        is_dict = isinstance(value, dict)
        source = f"dict(dict.items({IT}))" if is_dict else f"list({base}.__iter__({IT}))"
    return instance(value, items, source, **more)


def _weak_reference(reference: Any) -> Contents:
    # Nothing is promised about when the referent dies.
    lifetimes.notice(weakref.ref.__call__(reference))
    return Contents(Kind.ATOM, "weak reference", "weak reference")


def _exception(error: Any) -> Contents:
    if is_user_class(type(error)):
        members = named([("args", error.args)]) + attributes(error)
    else:
        # Dynamo words the built-in errors its own way, but a KeyError's argument is the key.
        members = named([("args", error.args)] if type(error) is KeyError else [])
    return Contents(Kind.TUPLE, type(error).__name__, members=members)


_BY_REPR = {
    *("dtype", "device", "layout", "memory_format", "finfo", "iinfo", "range", "slice", "ellipsis"),
    *("Fraction", "Decimal", "PosixPath", "Pattern", "datetime", "timedelta", "date", "UUID"),
    *("OpOverload", "OpOverloadPacket", "ufunc", "NotImplementedType"),
}
_READERS: list[tuple[type | tuple[type, ...], Callable[[Any], Contents]]] = [
    (torch.Tensor, tensors.read_tensor),
    (_Unordered, lambda rest: skipped(rest, "they have no order by which to pair them")),
    (torch.nn.Module, read_module),
    (torch.optim.Optimizer, read_optimizer),
    (torch.Generator, state(f"{IT}.get_state()")),
    (type, read_class),
    (types.FunctionType, read_function),
    (types.MethodType, parts("__func__", "__self__")),
    (
        (types.BuiltinFunctionType, types.MethodDescriptorType, types.WrapperDescriptorType),
        read_builtin,
    ),
    (type(functools.cache(len)), read_wrapper),
    (types.ModuleType, lambda module: atom(module, module.__name__)),
    (property, parts("fget", "fset")),
    ((staticmethod, classmethod), parts("__func__")),
    (functools.partial, parts("func", "args", "keywords")),
    (enum.Enum, lambda member: atom(member, f"{type(member).__name__}.{member._name_}")),
    (int, lambda number: atom(number, int.__repr__(number))),
    (float, lambda number: atom(number, float.__repr__(number))),
    (str, lambda text: atom(text, str.__repr__(text))),
    (tuple, lambda value: Contents(Kind.TUPLE, type(value).__name__, items=value)),
    (collections.OrderedDict, lambda d: _container(d, dict(collections.OrderedDict.items(d)))),
    ((list, dict), lambda value: _container(value, value)),
    (collections.deque, lambda value: _container(value, list(value), maxlen=value.maxlen)),
    ((set, frozenset), _set),
    ((type({}.keys()), type({}.values()), type({}.items())), state(f"tuple({IT})")),
    (types.MappingProxyType, state(f"tuple({IT}.items())")),
    ((bytearray, array.array), state(f"bytes({IT})")),
    ((io.StringIO, io.BytesIO), state(f"{IT}.getvalue()")),
    (random.Random, state(f"hash({IT}.getstate()[1]) % 2**32")),
    (types.GeneratorType, iterators.read_generator),
    (iterators.SEQUENCE_ITERATORS, iterators.read_sequence_iterator),
    ((enumerate, zip, map, filter), iterators.read_lazy_iterator),
    (
        (itertools.count, itertools.repeat),
        lambda it: Contents(Kind.ITERATOR, type(it).__name__, repr(it)),
    ),
    ((types.SimpleNamespace, argparse.Namespace), instance),
    ((collections.UserDict, collections.UserList, collections.ChainMap), instance),
    (weakref.ref, _weak_reference),
    (BaseException, _exception),
]


@functools.lru_cache(maxsize=256)
def _reader(cls: Any) -> Callable[[Any], Contents]:
    module = cls.__module__ or ""
    package = module.partition(".")[0]
    is_standard = package in sys.stdlib_module_names and not is_user_class(cls)
    if (is_standard or package in ("torch", "numpy")) and cls.__name__ in _BY_REPR:
        return lambda value: atom(value, repr(value))
    if numpy := sys.modules.get("numpy"):
        if issubclass(cls, (numpy.ndarray, numpy.generic)):
            return tensors.read_array
        if issubclass(cls, numpy.dtype):
            return lambda value: atom(value, repr(value))
        if package == "numpy" and hasattr(cls, "bit_generator"):
            return state(f"repr({IT}.bit_generator.state)")
    for bases, read in _READERS:
        if issubclass(cls, bases):
            return read
    # Process groups, reducers and the like, whose effects show in the tensors.
    if module.startswith(("torch.distributed.", "torch._C._distributed")):
        return atom
    if package == "torch" and not module.startswith(("torch.nn.", "torch.distributions")):
        # Context managers keep notes that Dynamo, which models them, has no use for.
        is_tool = hasattr(cls, "__enter__") or any("__call__" in vars(b) for b in cls.__mro__)
        return atom if is_tool else skipped
    if module == "typing" or (is_standard and hasattr(cls, "__get__")):
        return atom
    has_attributes = cls is object or cls.__dictoffset__ != 0 or "__slots__" in vars(cls)
    return instance if has_attributes and (cls is object or not is_standard) else skipped
