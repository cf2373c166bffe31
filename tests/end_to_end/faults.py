"""Backends with one planted fault each."""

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
reverses = first_output(lambda x: x.flip(0))
widens = first_output(torch.Tensor.double)
transposes_memory = first_output(lambda x: x.t().contiguous().t())
copies_views = first_output(torch.clone)
detaches = first_output(torch.Tensor.detach)
scales_gradient = first_output(lambda x: x + 0.0002 * (x - x.detach()))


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


def trips_device_assertion(graph, _):
    return lambda *inputs: torch.ones(1, device="cuda")[torch.tensor([5], device="cuda")].cpu()


def refuses(graph, _):
    raise ValueError("planted")


def declines(graph, _):
    raise NotImplementedError("no such operator here")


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
