"""Routes the calls of exported programs and AOTInductor packages through the listener.

Both sides really export. The eager side then calls the module that was exported, and the compiled
side what was made of it. A reproducer holds a copy.
"""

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
from dataclasses import replace
from typing import Any
from unittest import mock

import torch

from branchsmith.backends.frontends.compile import Call, CompiledFunction, settings
from branchsmith.backends.frontends.export_source import (
    Source,
    call_with_tensors,
    copy_module,
    form_of,
    source_of,
    tensors_of,
)
from branchsmith.backends.torch_hooks.hooks import TORCH_FOLDER, hide_from_dynamo, patch
from branchsmith.backends.torch_hooks.imports import when_imported

_program_sources: weakref.WeakKeyDictionary[Any, Source] = weakref.WeakKeyDictionary()
_file_sources: dict[bytes, Source] = {}  # by their contents, since a file may be moved
_loader_sources: dict[Any, Source] = {}  # copies of a package share its loader


@functools.cache
def install_export() -> None:
    hide_from_dynamo(sys._getframe().f_code.co_filename)
    when_imported("torch.export", _patch_export)
    when_imported("torch._export", _patch_libraries)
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
    if not hasattr(export.ExportedProgram, "__deepcopy__"):
        export.ExportedProgram.__deepcopy__ = _copy_program


def _patch_libraries(export: Any) -> None:
    if hasattr(export, "aot_load"):
        _patch_for_script(export, "aot_load", _load_library)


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
    if getattr(getattr(home, "load_pt2", None), "__module__", "") == home.__name__:
        _patch_for_script(home, "load_pt2", _load_archive)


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


def _export(run: Call, module: Any, *_: Any) -> Any:
    program = run()
    _program_sources[program] = source_of(module, program)
    return program


def _decompose(run: Call, program: Any, *_: Any) -> Any:
    decomposed = run()
    if source := _program_sources.get(program):
        _program_sources[decomposed] = source.lowered(is_final=False)
    return decomposed


def _copy_program(program: Any, memo: dict[int, Any]) -> Any:
    copied = memo[id(program)] = copy.copy(program)
    vars(copied).update(copy.deepcopy(vars(program), memo))
    if source := _program_sources.get(program):
        _program_sources[copied] = replace(source, module=copy_module(source.module, memo))
    return copied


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
        _file_sources[_digest_of(file)] = _program_sources[program].with_own_tensors()


def _load(run: Call, file: Any, *_: Any) -> Any:
    program = run()
    if source := _file_sources.get(_digest_of(file)):
        loaded = {**program.constants, **program.state_dict}
        changed = frozenset(
            name
            for name, saved in tensors_of(source.module).items()
            if name in loaded and not _is_same_tensor(saved, loaded[name])
        )
        _program_sources[program] = replace(source.with_own_tensors(), changed=changed)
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


def _observe_module(source: Source | None, exported: Any) -> None:
    owner, guards = weakref.ref(exported), set(exported._forward_pre_hooks)

    def call(*args: Any, **kwargs: Any) -> Any:
        module: Any = owner()
        if source is None:
            what = "an exported program whose module the script has not exported itself"
            return _call_unobserved(what, module._call_impl, *args, **kwargs)
        own = tensors_of(source.module)
        tensors = {
            name: tensor
            for name, tensor in tensors_of(module).items()
            if name in own and name not in source.changed
        }
        forward = functools.partial(source.call, tensors)
        eager = functools.partial(_call_between_hooks, module, guards, forward)
        return _call_exported(source, "export", tensors, eager, module._call_impl, args, kwargs)

    # Where `Module.compile` puts its function. Unlike `forward`, it includes the guards' hooks.
    exported._compiled_call_impl = call


def _call_between_hooks(
    module: Any, guards: set[int], forward: Call, /, *args: Any, **kwargs: Any
) -> Any:
    """The hooks that the script has put on an exported module are no part of the program."""
    hooks = module._forward_pre_hooks
    added = {key: hook for key, hook in hooks.items() if key not in guards}
    if not added and not module._forward_hooks:
        return forward(*args, **kwargs)
    with mock.patch.dict(vars(module), forward=forward, _forward_pre_hooks=added):
        return module._call_impl(*args, **kwargs)


def _package(run: Any, program: Any, *_: Any) -> Any:
    source = _program_sources.get(program)
    source = source and replace(source, program=program).lowered(is_final=True).with_own_tensors()
    # The script's later random numbers must not depend on whether the package was built anew.
    with torch.random.fork_rng(devices=[]):
        file = settings.build_package(run, program)
    if source:
        _file_sources[_digest_of(run.keywords.get("package_path") or file)] = source
    return file


def _load_package(run: Call, file: Any, *_: Any) -> Any:
    package = run()
    if source := _file_sources.get(_digest_of(file)):
        _loader_sources[package.loader] = source.with_own_tensors()
    return package


def _load_archive(run: Call, file: Any, *_: Any) -> Any:
    archive = run()
    if source := _file_sources.get(_digest_of(file)):
        for package in archive.aoti_runners.values():
            _loader_sources[package.loader] = source.with_own_tensors()
    return archive


def _load_library(run: Call, *_: Any) -> Call:
    return functools.partial(_call_unobserved, "a library from the deprecated `aot_load`", run())


def _call_package(original: Call, package: Any, /, *args: Any, **kwargs: Any) -> Any:
    source, backend = _loader_sources.get(package.loader), "aoti"
    compiled: Call = functools.partial(original, package)
    if source is None:
        what = "a package that the script has not made itself with `aoti_compile_and_package`"
        return _call_unobserved(what, compiled, *args, **kwargs)
    if settings.pipeline == "eager":
        compiled, backend = _unpackaged(source), "export"
    eager = torch.no_grad()(functools.partial(source.call, {}))
    return _call_exported(source, backend, None, eager, compiled, args, kwargs)


@functools.cache
def _unpackaged(source: Source) -> Call:
    """The exported program with the package's weights, which tells whose fault a difference is."""
    listener, settings.listener = settings.listener, None
    module = source.program.module()
    settings.listener = listener
    tensors = tensors_of(source.module)
    tensors = {name: tensors[name] for name in tensors_of(module) if name in tensors}

    def call(*args: Any, **kwargs: Any) -> Any:
        with torch.no_grad(), source.as_exported():
            return call_with_tensors(module, tensors, *args, **kwargs)

    return call


def _load_constants(original: Call, package: Any, constants_map: Any, **options: Any) -> None:
    original(package, constants_map, **options)
    source = _loader_sources.get(package.loader)
    for name, tensor in tensors_of(source.module).items() if source else ():
        new = constants_map.get(name, tensor).detach()
        tensor.data = new if options.get("user_managed") else new.clone().to(tensor.device)


def _call_unobserved(what: str, compiled: Call, /, *args: Any, **kwargs: Any) -> Any:
    settings.note_unobserved(what)
    return compiled(*args, **kwargs)


def _call_exported(
    source: Source, backend: str, state: Any, eager: Call, compiled: Call, args: Any, kwargs: Any
) -> Any:
    if settings.listener is None:
        return compiled(*args, **kwargs)
    is_like_example = _is_like(source.example, form_of(args, kwargs), backend == "export")
    may_refuse = True

    # Exploring makes this call again with other inputs.
    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal may_refuse
        may_refuse = not source.was_exported_with(args, kwargs)
        return compiled(*args, **kwargs)

    def is_refusal(error: Exception) -> bool:
        return may_refuse and _is_refusal(is_like_example, error)

    name = type(source.module).__qualname__
    callee = CompiledFunction(state, name, backend, eager, call, is_refusal=is_refusal)
    return settings.listener.call(callee, args, kwargs)


def _is_like(example: Any, form: Any, guards_sizes: bool) -> bool:
    """Sizes that the guards let through are as good as the example's, if none is 0 or 1."""

    def blurred(leaf: Any) -> Any:
        is_tensor = type(leaf) is tuple and guards_sizes
        return ([min(size, 2) for size in leaf[0]], leaf[1:]) if is_tensor else leaf

    return example[0] == form[0] and [*map(blurred, example[1])] == [*map(blurred, form[1])]


def _is_refusal(is_like_example: bool, error: Exception) -> bool:
    """On inputs like its example, a program may only refuse by one of its checks."""
    checks = r"Guard failed|Runtime assertion failed|Expected input |input_handles\[\d+\]: "
    return not is_like_example or bool(re.search(checks, str(error)))
