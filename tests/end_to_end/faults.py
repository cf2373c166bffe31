"""Backends with one planted fault each."""

import ctypes
import os
import subprocess
import time

import torch


def after(change):
    """A backend that runs the graph and lets `change` tamper with its inputs and outputs."""

    def backend(graph, _):
        return lambda *inputs: change(inputs, list(graph(*inputs))) or ()

    return backend


def first_output(change):
    return after(lambda _, outputs: [change(outputs[0]), *outputs[1:]])


off_by_one = first_output(lambda x: x + 1)
doubles = first_output(lambda x: x * 2)
off_by_a_ten_thousandth = first_output(lambda x: x * 1.0002)
off_by_two_per_cent = first_output(lambda x: x * 1.02)
reverses = first_output(lambda x: x.flip(0))
widens = first_output(torch.Tensor.double)
transposes_memory = first_output(lambda x: x.t().contiguous().t())
copies_views = first_output(torch.clone)
detaches = first_output(torch.Tensor.detach)
scales_gradient = first_output(lambda x: x + 0.0002 * (x - x.detach()))


_first_dtypes = {}


def caches_without_dtypes(graph, _):
    """Its key tells the compilations of one start apart, and so fails only in the next start."""
    key = graph.code, str(torch._guards.CompileContext.current_compile_id())

    def run(*inputs):
        outputs = graph(*inputs)
        dtypes = _first_dtypes.setdefault(key, [x.dtype for x in outputs])
        return [x.to(dtype) for x, dtype in zip(outputs, dtypes, strict=True)]

    return run


def loses_mutation(graph, _):
    return lambda *inputs: graph(*(x.clone() for x in inputs))


def reuses_buffer(graph, _):
    buffer = torch.empty(2)
    return lambda *inputs: (buffer.copy_(graph(*inputs)[0]),)


def leaks_autocast(graph, _):
    def run(*inputs):
        torch.autocast_increment_nesting()
        return graph(*inputs)

    return run


def swallows_errors(graph, _):
    def run(*inputs):
        try:
            return graph(*inputs)
        except (RuntimeError, IndexError):
            return (inputs[0],)

    return run


def keeps_first_size(graph, _):
    sizes = []

    def run(*inputs):
        (out,) = graph(*inputs)
        sizes.append(len(out))
        return (out[: sizes[0]],)

    return run


def wrong_for_large_inputs(graph, _):
    """Otherwise it is off by rounding."""
    return lambda x: (graph(x)[0] * (1.01 if x.min() > 50 else 1 + 2e-7),)


def adds_into_subtracts(graph, _):
    for node in graph.graph.nodes:
        if getattr(node.target, "__name__", node.target) == "add":
            node.op, node.target = "call_function", torch.sub
    graph.recompile()
    return graph


def then(launch):
    """The kernel is only launched, so its fault shows after the call has returned."""
    return after(lambda _, outputs: (launch(), outputs)[1])


def _read_illegal_address():
    unmapped = torch._C._construct_storage_from_data_pointer(64, torch.device("cuda", 0), 64)
    torch.empty(0, device="cuda").set_(unmapped).neg()


trips_device_assertion = then(lambda: torch._assert_async(torch.zeros((), device="cuda")))
reads_illegal_address = then(_read_illegal_address)


def refuses(graph, _):
    raise ValueError("planted")


def declines(graph, _):
    raise NotImplementedError("no such operator here")


@after
def writes_past_its_arguments(inputs, outputs):
    for storage in (x.untyped_storage() for x in inputs if torch.is_tensor(x) and x.numel()):
        ctypes.memset(storage.data_ptr() + storage.nbytes(), 0, 1)
    return outputs


def aborts(graph, _):
    os.abort()


def sleeps(graph, _):
    # The child leaves the process group, as a compiler's daemon may.
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
    with open(os.environ["PLANTED_PIDS"], "a") as pids:
        print(os.getpid(), child.pid, file=pids)
    time.sleep(600)


def leaves_a_dual_level_open(graph, _):
    torch._C._enter_dual_level()
    raise NotImplementedError("gave up halfway")
