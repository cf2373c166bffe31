"""The parts of torch that have no public name, for every supported version."""

import contextlib
import dis
import importlib
import os
import re
import sys
import types
from collections.abc import Iterator
from typing import Any

import torch
import torch._dynamo
from torch._dynamo import convert_frame, eval_frame, symbolic_convert
from torch._dynamo.backends.registry import lookup_backend as lookup_backend

from branchsmith.backends.torch_hooks.hooks import TORCH_FOLDER as TORCH_FOLDER

dynamo: Any = torch._dynamo
errors: Any = torch._dynamo.exc
# A context in which no `__torch_function__` of the script runs.
overrides_off: Any = torch._C.DisableTorchFunction
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
OWN_FOLDERS = (os.path.join(_PACKAGE, "backends", ""), os.path.join(_PACKAGE, "worker", ""))

# Attributes that freezing and shape hints set, under names without a common prefix.
_MARKS = frozenset(("_is_frozen_param", "_has_frozen_params", "_specialize_on"))
_LIBRARIES = (TORCH_FOLDER, os.path.dirname(os.__file__))


def is_torchs_backend(name: str) -> bool:
    if name not in dynamo.list_backends(exclude_tags=()):
        return False
    backend = lookup_backend(name)
    return str(getattr(backend, "func", backend).__module__).startswith("torch.")


def dispatch_keys() -> str:
    """The thread's included and excluded dispatch keys, which a failed compilation can leak."""
    included = torch._C._dispatch_tls_local_include_set()
    return f"{included}{torch._C._dispatch_tls_local_exclude_set()}"


def has_open_dual_level() -> bool:
    """Whether a forward-mode AD level was left open. Only opening a second one can tell."""
    try:
        with torch.autograd.forward_ad.dual_level():
            return False
    except RuntimeError:
        return True


def has_compiled() -> bool:
    return bool(convert_frame.FRAME_COUNTER)


def forget_compiled_code() -> None:
    codes = [code() for code in convert_frame.input_codes.seen]
    torch._dynamo.reset()
    # These would give the next script the last one's `__main__`.
    has_library_frame = any(code and code.co_filename.startswith(_LIBRARIES) for code in codes)
    for module in list(sys.modules.values()) if has_library_frame else ():
        if type(module) is types.ModuleType:
            vars(module).pop("__import___main__", None)
    if hasattr(symbolic_convert, "_import_module"):
        symbolic_convert._import_module.cache_clear()


def build_of_torch() -> tuple[object, ...]:
    # Not torch.__config__.show(), which starts CUDA.
    processor = torch.backends.cpu.get_cpu_capability()
    return torch.__file__, torch.__version__, torch.version.git_version, processor


def config_of(package: str) -> Any:
    return importlib.import_module(f"torch.{package}.config")


def align_random_stream() -> None:
    """Inductor then calls eager's random operators instead of its own."""
    config_of("_inductor").fallback_random = True


def is_inductor_option_on(options: dict[str, Any], name: str) -> bool:
    """`options` are those of a `torch.compile`."""
    return bool(options.get(name, getattr(config_of("_inductor"), name)))


def has_filled_disk_cache() -> bool:
    return bool(torch._dynamo.utils.counters["inductor"]["fxgraph_cache_miss"])


def switch_off_disk_caches() -> None:
    config_of("_inductor").fx_graph_cache = False
    config_of("_functorch").enable_autograd_cache = False


def raise_recompile_limit(by: int) -> None:
    torch._dynamo.config.recompile_limit += by


def forbids_graph_breaks(one_graph: bool) -> bool:
    return one_graph or bool(getattr(convert_frame, "_get_error_on_graph_break", bool)())


def has_used_aot_autograd() -> bool:
    return bool(torch._dynamo.utils.counters["aot_autograd"]["total"])


def inductors_work() -> int:
    """A count that grows with each graph that Inductor compiles."""
    # With its caches switched off, a plain graph touches none of its counters.
    nodes = getattr(sys.modules.get("torch._inductor.metrics"), "ir_nodes_pre_fusion", 0)
    return int(nodes + sum(torch._dynamo.utils.counters["inductor"].values()))


def is_compiled_graph(name: str, value: object) -> bool:
    """Whether a global that Dynamo installs is a compiled graph."""
    return name.startswith("__compiled_fn") and callable(value)


def is_resume_function(code: types.CodeType) -> bool:
    return code.co_name.startswith("torch_dynamo_resume_in")


def source_name(name: str) -> str:
    """For a resume function, the name of the function that it continues."""
    return re.sub(r"torch_dynamo_resume_in_|_at_\d+", "", name)


def function_name(output: Any) -> str:
    """The name of the function whose graph this `OutputGraph` builds."""
    return source_name(output.root_tx.f_code.co_name)


def first_line_run(code: types.CodeType) -> int:
    """The line at which the code starts. A resume function starts where its first jump goes."""
    instructions = list(dis.get_instructions(code)) if is_resume_function(code) else []
    jumps = [x.argval for x in instructions if x.opname in ("JUMP_FORWARD", "JUMP_ABSOLUTE")]
    # From Python 3.14 on, a branch's arm starts with a marker on the line of its condition.
    run = [x.offset for x in instructions if x.opname != "NOT_TAKEN"]
    starts = [offset for offset in run if jumps and offset >= jumps[0]]
    lines = [line for _, end, line in code.co_lines() if starts and end > starts[0] and line]
    return lines[0] if lines else code.co_firstlineno


def is_added_by_dynamo(attribute: str) -> bool:
    """Whether it is a note that some stage of torch.compile leaves on the script's objects."""
    prefixes = ("_dynamo", "_torchdynamo", "_is_torch_compile", "_compiled_call_impl", "___")
    return attribute.startswith((*prefixes, "branchsmith_")) or attribute in _MARKS


def is_pinned(value: object) -> bool:
    """Whether mark_static_address has been called on it."""
    return issubclass(type(value), torch.Tensor) and "_dynamo_static_input_type" in vars(value)


def is_compiled_module(value: object) -> bool:
    return issubclass(type(value), eval_frame.OptimizedModule)


def set_variable() -> Any:
    return torch._dynamo.variables.builder.SetVariable


def traced_file() -> str:
    """The file of the code that Dynamo is tracing just now."""
    root = getattr(symbolic_convert.tls, "current_tx", None)
    return str(root.output.current_tx.f_code.co_filename) if root else ""


def let_dynamo_run_under(mode: Any) -> None:
    """Dynamo otherwise skips every frame while a dispatch mode of this class is on."""
    mode.ignore_compile_internals = classmethod(lambda _: True)


@contextlib.contextmanager
def beneath_dispatch_modes(mode: Any) -> Iterator[None]:
    """Runs `mode` below the script's own, so that it sees the operators which they really call."""

    def pop_all() -> list[Any]:
        count = torch._C._len_torch_dispatch_stack()
        return [torch._C._pop_torch_dispatch_stack(None) for _ in range(count)][::-1]

    for entry in [mode, *pop_all()]:
        torch._C._push_on_torch_dispatch_stack(entry)
    try:
        yield
    finally:
        for entry in pop_all():
            if entry is not mode:
                torch._C._push_on_torch_dispatch_stack(entry)
