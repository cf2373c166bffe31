"""The module that an exported program came from, as it was then. A reproducer holds a copy."""

import argparse
import contextlib
import copy
import types
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.backends.torch_hooks.hooks import TORCH_FOLDER

Autocast = dict[str, Any]  # by kind of device, its dtype if it is on


@dataclass(frozen=True, eq=False)
class Source:
    """What a program or a package is to be compared with."""

    module: Any  # a copy
    example: Any  # the form of the inputs that it was exported with
    example_tensors: list[tuple[Any, int]]  # weak references to them, with their versions
    constants: list[tuple[dict[str, Any], str, Any]]  # the globals that it has read, by namespace
    autocast: Autocast | None = None  # whose casts have become part of the program, if any
    program: Any = None  # of which a package was made
    changed: frozenset[str] = frozenset()  # tensors that saving and loading have altered

    def was_exported_with(self, args: Any, kwargs: Any) -> bool:
        """Whether these are the very inputs of the export, with the values that they had then."""
        given = _tensors_among(args, kwargs)
        return form_of(args, kwargs) == self.example and all(
            reference() is x and version == _version_of(x)
            for x, (reference, version) in zip(given, self.example_tensors, strict=True)
        )

    def with_own_tensors(self) -> "Source":
        """A file keeps the values that the tensors have now."""
        return replace(self, module=copy_module(self.module, {}))

    def lowered(self, *, is_final: bool) -> "Source":
        """Lowering writes out autocast's casts. A final program gets no others in a call."""
        autocast = {
            device: torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else None
            for device in ("cpu", "cuda")
        }
        is_fixed = self.autocast is None and (is_final or any(autocast.values()))
        return replace(self, autocast=autocast) if is_fixed else self

    @contextlib.contextmanager
    def as_exported(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for device, dtype in (self.autocast or {}).items():
                if dtype or torch.is_autocast_enabled(device):
                    stack.enter_context(torch.autocast(device, dtype, enabled=bool(dtype)))
            for namespace, name, value in self.constants:
                now = namespace.get(name, value)
                if not _is_plain_data(now) or now != value:
                    stack.callback(namespace.update, {name: now})
                    namespace[name] = copy.deepcopy(value)
            yield

    def call(self, tensors: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
        with self.as_exported():
            return call_with_tensors(self.module, tensors, *args, **kwargs)


def source_of(module: Any, program: Any) -> Source:
    """The program shares the module's tensors, but not its later settings, such as `training`."""
    constants = {_memory_of(x) for x in program.constants.values() if torch.is_tensor(x)}
    attributes = _items_in([vars(part) for part in module.modules()])
    shared = [x for x in attributes if torch.is_tensor(x) and _memory_of(x) in constants]
    copied = copy_module(module, {id(x): x for x in (*shared, *tensors_of(module).values())})
    examples = [(weakref.ref(x), _version_of(x)) for x in _tensors_among(*program.example_inputs)]
    return Source(copied, form_of(*program.example_inputs), examples, _constants_read_by(module))


def _tensors_among(args: Any, kwargs: Any) -> list[Any]:
    leaves, _ = _flattened(args, kwargs)
    return list(filter(torch.is_tensor, leaves))


def _flattened(args: Any, kwargs: Any) -> Any:
    return pytree.tree_flatten((tuple(args), dict(sorted((kwargs or {}).items()))))


def _version_of(tensor: Any) -> int:
    return 0 if tensor.is_inference() else int(tensor._version)


def _items_in(value: Any) -> list[Any]:
    """A library's own containers may refuse to be flattened."""
    return list(pytree.tree_leaves(value, lambda x: type(x) not in (list, tuple, dict)))


def _memory_of(tensor: Any) -> int:
    return int(tensor.untyped_storage()._cdata) if tensor.layout == torch.strided else id(tensor)


def tensors_of(module: Any) -> dict[str, Any]:
    parameters = module.named_parameters(remove_duplicate=False)
    return dict((*parameters, *module.named_buffers(remove_duplicate=False)))


def form_of(args: Any, kwargs: Any) -> Any:
    leaves, structure = _flattened(args, kwargs)
    return structure, [(x.shape, x.dtype, x.device) if torch.is_tensor(x) else x for x in leaves]


def copy_module(module: Any, shared: dict[int, Any]) -> Any:
    """What cannot be copied, such as a lock, is shared too."""
    with contextlib.suppress(Exception):
        return copy.deepcopy(module, dict(shared))
    skipped = {id(each): each for each in (*module.modules(), *tensors_of(module).values())}
    for value in [value for part in module.modules() for value in vars(part).values()]:
        try:
            copy.deepcopy(value, dict(skipped))
        except Exception:
            shared = {**shared, id(value): value}
    return copy.deepcopy(module, shared)


def call_with_tensors(module: Any, tensors: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
    """The script may train or convert the exported module, and the source has to follow."""
    given = dict(tensors)
    result = torch.func.functional_call(module, given, args, kwargs, tie_weights=False)
    for name, tensor in tensors.items():
        # An exported program writes to a buffer where the module assigns a new one.
        if given[name] is not tensor:
            tensor.detach().copy_(given[name].detach())
    return result


def _is_plain_data(value: Any) -> bool:
    is_options = isinstance(value, argparse.Namespace | types.SimpleNamespace)
    leaves = _items_in(vars(value) if is_options else value)
    return all(isinstance(leaf, int | float | str | torch.dtype | None) for leaf in leaves)


def _constants_read_by(module: Any) -> list[tuple[dict[str, Any], str, Any]]:
    """Those of its methods, and of the functions beside them that they call."""
    classes = {base for part in module.modules() for base in type(part).__mro__}
    methods = [x for each in classes for x in vars(each).values() if type(x) is types.FunctionType]
    pending = [(method.__code__, method.__globals__) for method in methods]
    seen, constants = set(), []
    while pending:
        code, namespace = pending.pop()
        if code.co_filename.startswith(TORCH_FOLDER):
            continue
        pending += [(x, namespace) for x in code.co_consts if isinstance(x, types.CodeType)]
        for name in code.co_names:
            if name not in namespace or (id(namespace), name) in seen:
                continue
            seen.add((id(namespace), name))
            value = namespace[name]
            if isinstance(value, types.FunctionType) and value.__globals__ is namespace:
                pending.append((value.__code__, namespace))
            elif _is_plain_data(value):
                constants.append((namespace, name, copy.deepcopy(value)))
    return constants
