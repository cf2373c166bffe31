"""Routes the calls of exported programs and AOTInductor packages through the listener.

Both sides really export. The eager side then calls the module that was exported, and the compiled
side what was made of it. A reproducer holds a copy.
"""

import contextlib
import copy
import functools
import hashlib
import inspect
import io
import os
import pathlib
import re
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.backends.frontends.compile import Call, CompiledFunction, settings
from branchsmith.backends.torch_hooks.hooks import TORCH_FOLDER, hide_from_dynamo, patch
from branchsmith.backends.torch_hooks.imports import when_imported


@dataclass(frozen=True, eq=False)
class _Source:
    """What a program or a package is to be compared with."""

    module: Any  # a copy, as it was when it was exported
    example: Any  # the form of the inputs that it was exported with
    program: Any = None  # of which a package was made
    changed: frozenset[str] = frozenset()  # tensors that saving and loading have altered


_program_sources: weakref.WeakKeyDictionary[Any, _Source] = weakref.WeakKeyDictionary()
_file_sources: dict[bytes, _Source] = {}  # by their contents, since a file may be moved
_loader_sources: dict[Any, _Source] = {}  # copies of a package share its loader


@functools.cache
def install_export() -> None:
    hide_from_dynamo(sys._getframe().f_code.co_filename)
    when_imported("torch.export", _patch_export)
    when_imported("torch._inductor", _patch_packaging)
    when_imported("torch._inductor.package.package", _patch_loading)
    when_imported("torch.export.pt2_archive._package", _patch_packages)


def _patch_export(export: Any) -> None:
    for name in ("export", "export_for_training", "draft_export"):
        if hasattr(export, name):
            _patch_for_script(export, name, _export)
    _patch_for_script(export, "save", _save)
    _patch_for_script(export, "load", _load)
    _patch_for_script(export, "unflatten", _as_module)
    _patch_for_script(export.ExportedProgram, "module", _as_module)
    _patch_for_script(export.ExportedProgram, "run_decompositions", _decompose)


def _patch_packaging(inductor: Any) -> None:
    _patch_for_script(inductor, "aoti_compile_and_package", _package)
    _patch_for_script(inductor, "aoti_load_package", _load_package)


def _patch_loading(package: Any) -> None:
    _patch_for_script(package, "load_package", _load_package)
    _patch_packages(package)


def _patch_packages(home: Any) -> None:
    """Versions of torch define the class in different modules."""
    if getattr(getattr(home, "AOTICompiledModel", None), "__module__", "") == home.__name__:
        patch(home.AOTICompiledModel, "__call__", _call_package)
        patch(home.AOTICompiledModel, "load_constants", _load_constants)


def _patch_for_script(owner: Any, name: str, around: Call) -> None:
    """`around` gets a call to make, and its arguments. What torch does meanwhile is no event."""

    def intercept(original: Call, *args: Any, **kwargs: Any) -> Any:
        listener = settings.listener
        if listener is None or sys._getframe(2).f_code.co_filename.startswith(TORCH_FOLDER):
            return original(*args, **kwargs)
        arguments = inspect.signature(original).bind(*args, **kwargs).arguments
        settings.listener = None
        try:
            return around(functools.partial(original, *args, **kwargs), *arguments.values())
        finally:
            settings.listener = listener

    original = getattr(owner, name)
    patch(owner, name, intercept)
    functools.update_wrapper(getattr(owner, name), original)


def _tensors_of(module: Any) -> dict[str, Any]:
    parameters = module.named_parameters(remove_duplicate=False)
    return dict((*parameters, *module.named_buffers(remove_duplicate=False)))


def _form_of(args: Any, kwargs: Any) -> Any:
    leaves, structure = pytree.tree_flatten((tuple(args), dict(sorted((kwargs or {}).items()))))
    return structure, [(x.shape, x.dtype, x.device) if torch.is_tensor(x) else x for x in leaves]


def _export(run: Call, module: Any, *_: Any) -> Any:
    program = run()
    # The program shares the module's weights, but not its later settings, such as `training`.
    shared = {id(tensor): tensor for tensor in _tensors_of(module).values()}
    _program_sources[program] = _Source(_copied(module, shared), _form_of(*program.example_inputs))
    return program


def _copied(module: Any, shared: dict[int, Any]) -> Any:
    """What cannot be copied, such as a lock, is shared too."""
    with contextlib.suppress(Exception):
        return copy.deepcopy(module, dict(shared))
    skipped = {id(each): each for each in (*module.modules(), *_tensors_of(module).values())}
    for value in [value for part in module.modules() for value in vars(part).values()]:
        try:
            copy.deepcopy(value, dict(skipped))
        except Exception:
            shared = {**shared, id(value): value}
    return copy.deepcopy(module, shared)


def _decompose(run: Call, program: Any, *_: Any) -> Any:
    decomposed = run()
    if program in _program_sources:
        _program_sources[decomposed] = _program_sources[program]
    return decomposed


def _with_own_tensors(source: _Source) -> _Source:
    """A file keeps the values that the tensors have now."""
    return replace(source, module=_copied(source.module, {}))


def _digest_of(file: Any) -> bytes:
    if isinstance(file, str | os.PathLike):
        return hashlib.sha256(pathlib.Path(file).read_bytes()).digest()
    if isinstance(file, io.BytesIO):
        return hashlib.sha256(file.getvalue()).digest()
    file.flush()
    # It may be open for writing only, and have no name.
    return _digest_of(f"/proc/self/fd/{file.fileno()}")


def _save(run: Call, program: Any, file: Any, *_: Any) -> None:
    run()
    if program in _program_sources:
        _file_sources[_digest_of(file)] = _with_own_tensors(_program_sources[program])


def _load(run: Call, file: Any, *_: Any) -> Any:
    program = run()
    if source := _file_sources.get(_digest_of(file)):
        loaded = {**program.constants, **program.state_dict}
        changed = frozenset(
            name
            for name, saved in _tensors_of(source.module).items()
            if name in loaded and not _is_same_tensor(saved, loaded[name])
        )
        _program_sources[program] = replace(_with_own_tensors(source), changed=changed)
    return program


def _is_same_tensor(a: Any, b: Any) -> bool:
    return bool((a.shape, a.dtype) == (b.shape, b.dtype) and ((a == b) | (a != a)).all())


def _as_module(run: Call, program: Any, *_: Any) -> Any:
    exported = run()
    observe = functools.partial(_observe_module, _program_sources.get(program))
    observe(exported)
    if isinstance(exported, torch.fx.GraphModule):
        exported._register_deepcopy_hook(lambda copied: observe(copied))
    return exported


def _observe_module(source: _Source | None, exported: Any) -> None:
    owner = weakref.ref(exported)

    def call(*args: Any, **kwargs: Any) -> Any:
        module: Any = owner()
        if source is None:
            return _call_unobserved("an exported program", module._call_impl, args, kwargs)
        own = _tensors_of(source.module)
        tensors = {
            name: tensor
            for name, tensor in _tensors_of(module).items()
            if name in own and name not in source.changed
        }
        eager = functools.partial(_call_with_tensors, source.module, tensors)
        return _call_exported(source, "export", tensors, eager, module._call_impl, args, kwargs)

    # Where `Module.compile` puts its function. Unlike `forward`, it includes the guards' hooks.
    exported._compiled_call_impl = call


def _call_with_tensors(module: Any, tensors: dict[str, Any], /, *args: Any, **kwargs: Any) -> Any:
    """The script may train or convert the exported module, and the source has to follow."""
    given = dict(tensors)
    result = torch.func.functional_call(module, given, args, kwargs, tie_weights=False)
    for name, tensor in tensors.items():
        # An exported program writes to a buffer where the module assigns a new one.
        if given[name] is not tensor:
            tensor.detach().copy_(given[name].detach())
    return result


def _package(run: Any, program: Any, *_: Any) -> Any:
    source = _program_sources.get(program)
    source = source and _with_own_tensors(replace(source, program=program))
    # The script's later random numbers must not depend on whether the package was built anew.
    with torch.random.fork_rng(devices=[]):
        file = settings.build_package(run, program)
    if source:
        _file_sources[_digest_of(run.keywords.get("package_path") or file)] = source
    return file


def _load_package(run: Call, file: Any, *_: Any) -> Any:
    package = run()
    if source := _file_sources.get(_digest_of(file)):
        _loader_sources[package.loader] = _with_own_tensors(source)
    return package


def _call_package(original: Call, package: Any, /, *args: Any, **kwargs: Any) -> Any:
    source, backend = _loader_sources.get(package.loader), "aoti"
    compiled: Call = functools.partial(original, package)
    if source is None:
        return _call_unobserved("an AOTInductor package", compiled, args, kwargs)
    if settings.pipeline == "eager":
        compiled, backend = _unpackaged(source), "export"
    eager = torch.no_grad()(source.module.__call__)
    return _call_exported(source, backend, None, eager, compiled, args, kwargs)


@functools.cache
def _unpackaged(source: _Source) -> Call:
    """The exported program with the package's weights, which tells whose fault a difference is."""
    listener, settings.listener = settings.listener, None
    module = source.program.module()
    settings.listener = listener
    tensors = _tensors_of(source.module)
    tensors = {name: tensors[name] for name in _tensors_of(module) if name in tensors}
    call: Call = torch.no_grad()(functools.partial(_call_with_tensors, module, tensors))
    return call


def _load_constants(original: Call, package: Any, constants_map: Any, **options: Any) -> None:
    original(package, constants_map, **options)
    source = _loader_sources.get(package.loader)
    for name, tensor in _tensors_of(source.module).items() if source else ():
        new = constants_map.get(name, tensor).detach()
        tensor.data = new if options.get("user_managed") else new.clone().to(tensor.device)


def _call_unobserved(what: str, compiled: Call, args: Any, kwargs: Any) -> Any:
    settings.note_unobserved(f"{what} whose module the script has not exported itself")
    return compiled(*args, **kwargs)


def _call_exported(
    source: _Source, backend: str, state: Any, eager: Call, compiled: Call, args: Any, kwargs: Any
) -> Any:
    if settings.listener is None:
        return compiled(*args, **kwargs)
    is_refusal: Callable[[Exception], bool] = functools.partial(
        _is_refusal, _form_of(args, kwargs) == source.example
    )
    name = type(source.module).__qualname__
    callee = CompiledFunction(state, name, backend, eager, compiled, is_refusal=is_refusal)
    return settings.listener.call(callee, args, kwargs)


def _is_refusal(is_like_example: bool, error: Exception) -> bool:
    """On inputs like its example, a program may only refuse by one of its checks."""
    checks = r"Guard failed|Runtime assertion failed|Expected input at|input_handles\[\d+\]: "
    return not is_like_example or bool(re.search(checks, str(error)))
