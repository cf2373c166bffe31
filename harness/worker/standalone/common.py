"""What both the worker and a reproducer need. A reproducer holds a copy, so only torch is used."""

import asyncio
import random
import sys
import threading
import time
import types
from collections import deque
from collections.abc import Callable
from enum import EnumMeta
from typing import Any

import torch
from torch.utils import _pytree as pytree

_SECONDS_FOR_THREADS = 10

# The numbers of the autograd nodes made inside compiled calls, which differ between the sides.
compiled_nodes: deque[range] = deque(maxlen=4096)


def seed_everything(seed: int = 0, cpu_and_cuda_only: bool = False) -> None:
    # For other devices, torch queues each seed with a traceback that it never frees.
    (torch.default_generator if cpu_and_cuda_only else torch).manual_seed(seed)
    if cpu_and_cuda_only and torch.backends.cuda.is_built():
        torch.cuda.manual_seed_all(seed)
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)


def gpus_in_use() -> list[int]:
    """Those on which the process has had tensors. To ask any other would start it."""
    count = torch.cuda.device_count() if torch.cuda.is_initialized() else 0
    return [gpu for gpu in range(count) if torch.cuda.memory_reserved(gpu)]


def gpu_fault() -> str:
    """Waits for the kernels. After a wrong address or a failed assertion, no CUDA call works."""
    try:
        for gpu in gpus_in_use():
            torch.cuda.synchronize(gpu)
    except RuntimeError as error:
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return ""


def run_as_main(code: types.CodeType, main: types.ModuleType) -> None:
    """Code that awaits at its top level runs inside one event loop, as a notebook's cells do."""
    if coroutine := eval(code, vars(main)):
        asyncio.run(coroutine)


def wait_for_threads() -> None:
    """Python would end an executor's idle threads, such as Inductor's, and wait for the others."""

    def is_idle(thread: threading.Thread) -> bool:
        frame = sys._current_frames().get(thread.ident or 0)
        place = (frame.f_globals.get("__name__"), frame.f_code.co_name) if frame else None
        return place == ("concurrent.futures.thread", "_worker")

    deadline = time.monotonic() + _SECONDS_FOR_THREADS
    for thread in threading.enumerate():
        is_awaited = not thread.daemon and thread is not threading.current_thread()
        while is_awaited and thread.is_alive() and time.monotonic() < deadline:
            thread.join(timeout=0.01)
            is_awaited = not is_idle(thread)


def next_node() -> int:
    return int(torch._C._autograd._get_sequence_nr())


def leaves_behind(tensor: Any) -> list[Any]:
    """The leaves from which `tensor` was computed since it last passed through a compiled call."""
    leaves, seen, pending = [], set(), [tensor.grad_fn]
    while pending:
        node = pending.pop()
        if node is None or node in seen:
            continue
        seen.add(node)
        if hasattr(node, "variable"):
            leaves.append(node.variable)
            continue
        number = node._sequence_nr()
        latest = next((made for made in reversed(compiled_nodes) if made.start <= number), range(0))
        if number not in latest:
            pending += [source for source, _ in node.next_functions]
    return leaves


def sorted_members(items: Any) -> list[Any]:
    """Those members of a set that have an order which holds in every run."""

    def is_plain(item: Any) -> bool:
        if type(item) is tuple:
            return all(map(is_plain, item))
        return (
            type(item) in (int, float, str, bytes, bool, type(None)) or type(type(item)) is EnumMeta
        )

    return sorted(filter(is_plain, items), key=repr)


def function_modes() -> list[Any]:
    return list(torch.overrides._get_current_function_mode_stack())


def dispatch_modes() -> list[Any]:
    return list(torch.utils._python_dispatch._get_current_dispatch_mode_stack())


def torch_state() -> dict[str, str]:
    torch.autocast_increment_nesting()
    modes = function_modes()
    devices = [mode.device for mode in modes if type(mode).__name__ == "DeviceContext"]
    state = {
        "grad mode": torch.is_grad_enabled(),
        "inference mode": torch.is_inference_mode_enabled(),
        "function mode stack": [type(mode).__name__ for mode in modes],
        "dispatch mode stack": [type(mode).__name__ for mode in dispatch_modes()],
        "function overrides": torch._C._is_torch_function_enabled(),
        "autocast": [
            (device, torch.get_autocast_dtype(device))
            for device in ("cpu", "cuda")
            if torch.is_autocast_enabled(device)
        ],
        "autocast cache": torch.is_autocast_cache_enabled(),
        "autocast nesting": torch.autocast_decrement_nesting(),
        "default dtype": torch.get_default_dtype(),
        "default device": devices[-1] if devices else "cpu",
        "deterministic algorithms": torch.are_deterministic_algorithms_enabled(),
        "anomaly detection": torch.is_anomaly_enabled(),
        "forward grad mode": torch._C._is_fwd_grad_enabled(),
        "saved tensor hooks": torch._C._autograd._saved_tensors_hooks_is_enabled(),
        "global module hooks": [
            len(getattr(torch.nn.modules.module, f"_global_{kind}_hooks"))
            for kind in ("forward_pre", "forward", "backward_pre", "backward")
        ],
        "attention kernels": (
            torch.backends.cuda.flash_sdp_enabled(),
            torch.backends.cuda.mem_efficient_sdp_enabled(),
            torch.backends.cuda.math_sdp_enabled(),
        ),
    }
    return {name: str(value) for name, value in state.items()}


def plain_cond(pred: Any, true_fn: Any, false_fn: Any, operands: Any) -> Any:
    return true_fn(*operands) if pred else false_fn(*operands)


def plain_while_loop(cond_fn: Any, body_fn: Any, carried: Any, additional: Any) -> Any:
    values = pytree.tree_map_only(torch.Tensor, torch.clone, carried)
    while cond_fn(*values, *additional):
        values = body_fn(*values, *additional)
    return values


def plain_control_flow(function: Any) -> Callable[..., Any] | None:
    """torch.cond and while_loop compile even in eager mode, and would share Dynamo's bugs."""
    plain: dict[str, Callable[..., Any]] = {
        "_cond_op_wrapper": plain_cond,
        "_while_loop_op_wrapper": plain_while_loop,
    }
    return plain.get(getattr(function, "__name__", ""))
