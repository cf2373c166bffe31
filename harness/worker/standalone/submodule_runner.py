"""The end of a submodule's reproducer and of its benchmark, after a copy of graph_runner.py."""

from collections.abc import Callable
from typing import Any

import torch._inductor.config
from torch.testing import assert_close, make_tensor
from torch.utils import _pytree as pytree

# `compare` has the tolerances of float32.
torch.backends.cudnn.allow_tf32 = False


def like(
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    dtype: Any,
    device: str,
    requires_grad: bool,
    low: Any = None,
    high: Any = None,
) -> Any:
    size = 1 + sum(max(length - 1, 0) * step for length, step in zip(shape, strides, strict=True))
    if low is not None and low == high:
        values = torch.full([size], low, dtype=dtype, device=device)
    else:
        bounds = {} if dtype == torch.bool else {"low": low, "high": high}
        values = make_tensor([size], dtype=dtype, device=device, **bounds)
    return values.as_strided(shape, strides).requires_grad_(requires_grad)


def behaviour(run: Callable[[Any, list[Any]], Any], graph: Any, inputs: list[Any]) -> Any:
    outputs = pytree.tree_leaves(run(graph, inputs))
    ends, starts = (
        [x for x in each if getattr(x, "requires_grad", False)] for each in (outputs, inputs)
    )
    gradients: Any = []
    if ends and starts:
        weights = [torch.arange(1, x.numel() + 1).remainder(7).view(x.shape).to(x) for x in ends]
        gradients = torch.autograd.grad(ends, starts, weights, materialize_grads=True)
    return {"outputs": outputs, "inputs afterwards": inputs, "gradients": gradients}


def compare(graph: Any, backend: Any, inputs: Callable[[], list[Any]], run: Any) -> None:
    """Raises if the compiled graph fails, or is further from eager than torch's tests allow."""
    expected = behaviour(run, graph, inputs())
    with torch._inductor.config.patch(fallback_random=True):
        actual = behaviour(run, torch.compile(graph, backend=backend), inputs())
    assert_close(actual, expected, equal_nan=True)
    print("The compiled submodule agrees with eager.")


def measure(benchmark: Any, graph: Any, backend: Any, inputs: list[Any], run: Any) -> None:
    compiled = graph if backend == "eager" else torch.compile(graph, backend=backend)

    gpus = {x.device for x in inputs if getattr(x, "is_cuda", False)}

    def step() -> None:
        run(compiled, inputs)
        for gpu in gpus:
            torch.cuda.synchronize(gpu)

    step()  # Compiling is not timed.
    benchmark(step)
