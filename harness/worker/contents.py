"""What is inside a Python object, read without running any of the script's code."""

import argparse
import array
import collections
import dis
import enum
import functools
import inspect
import io
import itertools
import keyword
import random
import sys
import types
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import torch

from branchsmith.backends import compat
from branchsmith.worker import unusual_tensors
from branchsmith.worker._native import Kind
from branchsmith.worker.user_code import is_user_file

IT = "\1"  # stands for the object in the Python that reaches a member
Member = tuple[str, str, object]  # label; Python that reaches it, if the label does not; value


class Contents(NamedTuple):
    """native/walker.cc reads these fields by position."""

    kind: Kind
    type: str
    text: str = ""
    items: tuple[Any, ...] | list[Any] | dict[Any, Any] | None = None
    source: str = ""  # Python for `items`, if the object cannot be indexed as they can
    members: Iterable[Member] = ()
    stand_ins: bool = False  # the members are copies, whose layout means nothing


def of(value: Any) -> Contents:
    try:
        contents = _reader(type(value))(value)
        return contents._replace(members=list(contents.members))
    except Exception as error:
        return _skipped(value, f"reading it raises {type(error).__name__}")


def attributes(value: Any) -> list[Member]:
    try:
        named = dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        named = {}
    for slot in _slots(type(value)):
        try:
            named[slot.__name__] = slot.__get__(value)
        except AttributeError:
            continue
    return _named(named.items())


def _named(pairs: Iterable[tuple[Any, object]]) -> list[Member]:
    return [
        (f".{name}", "" if _is_name(name) else f"getattr({IT}, {name!r})", value)
        for name, value in pairs
        if isinstance(name, str) and not compat.is_added_by_dynamo(name)
    ]


def _is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


@functools.lru_cache(maxsize=1024)
def _slots(cls: type) -> list[Any]:
    return [
        slot
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for slot in vars(base).values()
        if isinstance(slot, types.MemberDescriptorType)
    ]


def _is_user_class(cls: type) -> bool:
    return is_user_file(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")


def _atom(value: Any, text: str = "") -> Contents:
    return Contents(Kind.ATOM, type(value).__name__, text or type(value).__name__)


def _skipped(value: Any, why: str = "") -> Contents:
    name = type(value).__name__
    return Contents(Kind.SKIPPED, name, why or f"{type(value).__module__}.{name} cannot be read")


def _instance(value: Any, items: Any = None, source: str = "", **more: object) -> Contents:
    members = attributes(value) + _named(more.items())
    if _is_user_class(type(value)):
        members.append((".__class__", "", type(value)))
    return Contents(Kind.ORDERED, type(value).__name__, "", items, source, members)


def _parts(*names: str) -> Callable[[Any], Contents]:
    def read(value: Any) -> Contents:
        members = _named((name, getattr(value, name)) for name in names)
        return Contents(Kind.TUPLE, type(value).__name__, members=members)

    return read


def _state(expression: str) -> Callable[[Any], Contents]:
    """For an object whose state is what `expression` gives."""
    read = compile(expression.replace(IT, "value"), "<state>", "eval")

    def contents(value: Any) -> Contents:
        members = [(".<state>", expression, eval(read, {"value": value}))]
        return Contents(Kind.ORDERED, type(value).__name__, members=members, stand_ins=True)

    return contents


def _module(module: Any) -> Contents:
    if compat.is_compiled_module(module):
        return Contents(Kind.TUPLE, "OptimizedModule", members=_named(module._modules.items()))
    pairs: list[tuple[str, object]] = []
    for name, value in vars(module).items():
        if name in ("_parameters", "_buffers", "_modules") and hasattr(value, "items"):
            pairs += value.items()
        elif name not in _MODULE_BOOKKEEPING:
            pairs.append((name, value))
    members = _named(pairs)
    # Hooks are keyed by a counter that compiling advances.
    for name in ("_forward_pre_hooks", "_forward_hooks"):
        if hooks := vars(module).get(name):
            members.append((f".{name}", f"tuple({IT}.{name}.values())", tuple(hooks.values())))
    if _is_user_class(type(module)):
        members.append((".__class__", "", type(module)))
    return Contents(Kind.ORDERED, type(module).__name__, members=members)


_MODULE_BOOKKEEPING = frozenset(vars(torch.nn.Module())) - {"training"}


def _optimizer(optimizer: Any) -> Contents:
    # Compiling sets `capturable` in each group.
    groups: list[Member] = [
        (f".param_groups[{index}][{key!r}]", "", value)
        for index, group in enumerate(optimizer.param_groups)
        for key, value in group.items()
        if key != "capturable"
    ]
    states: list[Member] = [
        (
            f".state[{index}, {position}]",
            f"{IT}.state[{IT}.param_groups[{index}]['params'][{position}]]",
            optimizer.state[parameter],
        )
        for index, group in enumerate(optimizer.param_groups)
        for position, parameter in enumerate(group["params"])
        if optimizer.state.get(parameter)
    ]
    return Contents(Kind.SCOPE, type(optimizer).__name__, members=groups + states)


@functools.lru_cache(maxsize=1024)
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


def _function(function: Any) -> Contents:
    code = function.__code__
    if not is_user_file(code.co_filename):
        if "__wrapped__" in vars(function):
            return _wrapper(function)
        return _atom(function, f"{function.__module__}.{function.__qualname__}")
    global_names, names = _names_in(code)
    reached: list[Member] = [
        (name, f"{IT}.__globals__[{name!r}]", function.__globals__[name])
        for name in global_names
        if name in function.__globals__
    ]
    for index, cell in enumerate(function.__closure__ or ()):
        access = f"{IT}.__closure__[{index}].cell_contents"
        if cell != types.CellType():
            reached.append((code.co_freevars[index], access, cell.cell_contents))
    seen: set[int] = set()
    members = [found for member in reached for found in _through_modules(member, names, seen)]
    defaults = [(name, getattr(function, name)) for name in ("__defaults__", "__kwdefaults__")]
    # functools.wraps copies in the attributes of whatever it wraps, such as a whole module's.
    own = [] if "__wrapped__" in vars(function) else attributes(function)
    members += _named((name, value) for name, value in defaults if value) + own
    text = f"{code.co_name} of line {code.co_firstlineno}"
    return Contents(Kind.SCOPE, "function", text, members=members)


def _wrapper(wrapper: Any) -> Contents:
    inner = inspect.unwrap(wrapper)
    return Contents(Kind.TUPLE, "wrapper", members=[(".__wrapped__", f"unwrap({IT})", inner)])


def _builtin(function: Any) -> Contents:
    owner = getattr(function, "__self__", None)
    if type(owner) in (list, dict, set, collections.deque, random.Random):
        return _parts("__name__", "__self__")(function)
    return _atom(function, function.__qualname__)


def _class(cls: type) -> Contents:
    if not _is_user_class(cls):
        return _atom(cls, f"{cls.__module__}.{cls.__qualname__}")
    pairs = [
        (name, value)
        for name, value in vars(cls).items()
        if isinstance(value, types.FunctionType) or not name.startswith(("__", "_abc_", "_backward"))
    ]
    members: list[Member] = [
        (f"{cls.__name__}{label}", f"vars({IT})[{label[1:]!r}]", value)
        for label, _, value in _named(pairs)
    ]
    members.append((".__bases__", "", cls.__bases__))
    return Contents(Kind.SCOPE, "class", cls.__name__, members=members)


def _set(value: Any) -> Contents:
    # Only plain members have an order that holds in every run; the others are counted.
    plain = (int, float, str, bytes, bool, type(None))
    base: Any = set if isinstance(value, set) else frozenset
    items = sorted((item for item in base.__iter__(value) if type(item) in plain), key=repr)
    members: list[Member] = [(".<size>", f"len({IT})", base.__len__(value))]
    kind = Kind.ORDERED if base is set else Kind.TUPLE
    return Contents(kind, type(value).__name__, "", items, f"members({IT})", members)


def _generator(generator: Any) -> Contents:
    frame = generator.gi_frame
    if frame is None:
        return Contents(Kind.ITERATOR, "generator", items=[], source=f"members({IT})")
    members: list[Member] = [
        (f".{name}", f"{IT}.gi_frame.f_locals[{name!r}]", value)
        for name, value in frame.f_locals.items()
    ]
    return Contents(Kind.ITERATOR, "generator", f"at line {frame.f_lineno}", members=members)


def _sequence_iterator(iterator: Any) -> Contents:
    rebuild, arguments, *position = iterator.__reduce__()
    duplicate = rebuild(*arguments)
    if position and position[0] is not None:
        duplicate.__setstate__(*position)
    items = list(itertools.islice(duplicate, 100_000))
    return Contents(Kind.ITERATOR, type(iterator).__name__, items=items, source=f"members({IT})")


def _lazy_iterator(iterator: Any) -> Contents:
    name = type(iterator).__name__
    return Contents(Kind.ITERATOR, name, name, iterator.__reduce__()[1], f"{IT}.__reduce__()[1]")


def _tensor(tensor: Any) -> Contents:
    parts = unusual_tensors.parts_of(tensor, IT)
    if parts is None:
        return _skipped(tensor, f"the values of this kind of {type(tensor).__name__} are hidden")
    return Contents(Kind.TUPLE, type(tensor).__name__, members=parts, stand_ins=True)


def _array(values: Any) -> Contents:
    parts = unusual_tensors.parts_of_array(values, IT)
    return Contents(Kind.TUPLE, "ndarray", members=parts, stand_ins=True)


_SEQUENCE_ITERATORS: tuple[type, ...] = tuple(
    type(iterator)
    for sample in ([0], (0,), "a", "\u0100", range(1), {0: 0}, {0: 0}.values(), {0: 0}.items())
    for iterator in (iter(sample), reversed(sample))  # type: ignore[call-overload]
)
_BY_REPR = {
    *("dtype", "device", "layout", "memory_format", "finfo", "iinfo", "range", "slice", "ellipsis"),
    *("Fraction", "Decimal", "PosixPath", "Pattern", "datetime", "timedelta", "date", "UUID"),
    *("OpOverload", "OpOverloadPacket", "ufunc", "NotImplementedType"),
}
_READERS: list[tuple[type | tuple[type, ...], Callable[[Any], Contents]]] = [
    (torch.Tensor, _tensor),
    (torch.nn.Module, _module),
    (torch.optim.Optimizer, _optimizer),
    (torch.Generator, _state(f"{IT}.get_state()")),
    (type, _class),
    (types.FunctionType, _function),
    (types.MethodType, _parts("__func__", "__self__")),
    ((types.BuiltinFunctionType, types.MethodDescriptorType, types.WrapperDescriptorType), _builtin),
    (type(functools.cache(len)), _wrapper),
    (types.ModuleType, lambda module: _atom(module, module.__name__)),
    (property, _parts("fget", "fset")),
    ((staticmethod, classmethod), _parts("__func__")),
    (functools.partial, _parts("func", "args", "keywords")),
    (enum.Enum, lambda member: _atom(member, f"{type(member).__name__}.{member._name_}")),
    (int, lambda number: _atom(number, int.__repr__(number))),
    (float, lambda number: _atom(number, float.__repr__(number))),
    (str, lambda text: _atom(text, str.__repr__(text))),
    (tuple, lambda value: Contents(Kind.TUPLE, type(value).__name__, items=value)),
    (collections.OrderedDict, lambda d: _instance(d, dict(collections.OrderedDict.items(d)))),
    ((list, dict), lambda value: _instance(value, value)),
    (collections.deque, lambda value: _instance(value, list(value), maxlen=value.maxlen)),
    ((set, frozenset), _set),
    ((type({}.keys()), type({}.values()), type({}.items())), _state(f"tuple({IT})")),
    (types.MappingProxyType, _state(f"tuple({IT}.items())")),
    ((bytearray, array.array), _state(f"bytes({IT})")),
    ((io.StringIO, io.BytesIO), _state(f"{IT}.getvalue()")),
    (random.Random, _state(f"hash({IT}.getstate()[1]) % 2**32")),
    (types.GeneratorType, _generator),
    (_SEQUENCE_ITERATORS, _sequence_iterator),
    ((enumerate, zip, map, filter), _lazy_iterator),
    ((itertools.count, itertools.repeat), lambda it: Contents(Kind.ITERATOR, type(it).__name__, repr(it))),
    ((types.SimpleNamespace, argparse.Namespace), _instance),
    ((collections.UserDict, collections.UserList, collections.ChainMap), _instance),
    # Nothing is promised about when a referent dies, or about the wording of an error.
    (weakref.ref, lambda _: Contents(Kind.ATOM, "weak reference", "weak reference")),
    ((BaseException, types.MemberDescriptorType, functools.cached_property), _atom),
]


@functools.lru_cache(maxsize=1024)
def _reader(cls: type) -> Callable[[Any], Contents]:
    module = cls.__module__ or ""
    package = module.partition(".")[0]
    is_standard = package in sys.stdlib_module_names and not _is_user_class(cls)
    if (is_standard or package in ("torch", "numpy")) and cls.__name__ in _BY_REPR:
        return lambda value: _atom(value, repr(value))
    if numpy := sys.modules.get("numpy"):
        if issubclass(cls, (numpy.ndarray, numpy.generic)):
            return _array
        if issubclass(cls, numpy.dtype):
            return lambda value: _atom(value, repr(value))
        if package == "numpy" and hasattr(cls, "bit_generator"):
            return _state(f"repr({IT}.bit_generator.state)")
    for bases, read in _READERS:
        if issubclass(cls, bases):
            return read
    if package == "torch" and not module.startswith(("torch.nn.", "torch.distributions")):
        # Context managers keep notes that Dynamo, which models them, has no use for.
        is_tool = hasattr(cls, "__enter__") or any("__call__" in vars(b) for b in cls.__mro__)
        return _atom if is_tool else _skipped
    if module == "typing":
        return _atom
    has_attributes = cls is object or cls.__dictoffset__ != 0 or "__slots__" in vars(cls)
    return _instance if has_attributes and (cls is object or not is_standard) else _skipped
