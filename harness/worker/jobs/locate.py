"""The runs that look for the first node to diverge; harness/triage/cause/divergence.cc steers them."""

import contextlib
import copy
import functools
import itertools
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import fx
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from branchsmith.backends import activity
from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.graphs import graph_parts
from branchsmith.backends.targets import inductor
from branchsmith.backends.torch_hooks import nesting
from branchsmith.backends.steps import own_split
from branchsmith.worker import _native
from branchsmith.worker.runtime.session import Record, Session

Call = Callable[..., Any]

# A graph with up to this many nodes under suspicion is cut after each of them.
_MOST_CUTS = 6


def _digests(value: Any) -> Iterator[int]:
    for leaf in pytree.tree_leaves(value):
        # Some tensors have no memory to read, such as those inside vmap.
        with compat.overrides_off(), contextlib.suppress(RuntimeError):
            if isinstance(leaf, torch.Tensor) and leaf.layout == torch.strided and leaf.data_ptr():
                yield zlib.crc32(f"{leaf.dtype}{leaf.shape}".encode() + _native.bytes_of(leaf))


class _UpToEvent(Session):
    def __init__(self, request: Record) -> None:
        super().__init__(request, None)
        self.suspicion = request["suspicion"]

    def during_event(self) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext()

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        if self.index != self.suspicion["event"]:
            yield []
            return
        try:
            with self.during_event():
                yield []
        finally:
            self.stop()


class _DigestMode(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self) -> None:
        super().__init__()
        self.digests: set[int] = set()

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with compat.overrides_off():
            self.digests.update(_digests(args))
            result = op(*args, **(kwargs or {}))
            self.digests.update(_digests(result))
        return result


class Digest(_UpToEvent):
    """An eager run that reports every tensor that an operator of the event takes or gives."""

    def __init__(self, request: Record) -> None:
        super().__init__(request)
        self.mode = _DigestMode()

    def during_event(self) -> contextlib.AbstractContextManager[Any]:
        return compat.beneath_dispatch_modes(self.mode)

    def results(self) -> Record:
        return {"digests": list(self.mode.digests)}


class Locate(_UpToEvent):
    """A compiled run that holds its graphs' nodes against eager."""

    def __init__(self, request: Record) -> None:
        super().__init__(request)
        self.runs_eagerly = False
        self.divergences: list[Record] = []
        self.numbers = itertools.count()
        inductor.align_random_stream()
        compat.hook("call_backend", self.call_backend)

    def results(self) -> Record:
        return {"divergences": self.divergences}

    def call_backend(self, original: Call, output: Any, module: Any, inputs: list[Any]) -> Any:
        if nesting.backend_depth():
            return original(output, module, inputs)
        nodes = graph_parts.computing_nodes(module)
        graph = {"graph": next(self.numbers), "function": compat.function_name(output)}
        # The backend may rewrite them.
        descriptions = list(map(graph_parts.describe, nodes))

        def report(first: int, last: int, aspect: str) -> None:
            found = {"event": self.index, "first": first, "last": last, "aspect": aspect}
            self.divergences.append({**graph, **found, **descriptions[last]})

        if self.suspicion["by_digest"]:
            return self._digested(module, nodes, report)
        if self.suspicion["graph"] not in (-1, graph["graph"]):
            return original(output, module, inputs)
        first, last = self.suspicion["first"], self.suspicion["last"] % max(len(nodes), 1)
        cuts = range(first, min(last + 1, len(nodes)))
        if len(cuts) > _MOST_CUTS:
            # Until the graph is known, compiling each twice is enough.
            cuts = cuts[:: -(len(cuts) // 3) if self.suspicion["graph"] >= 0 else -len(cuts)][::-1]
        parts = []
        for start, cut in zip([first, *(cut + 1 for cut in cuts)], cuts, strict=False):
            try:
                compiled = original(output, graph_parts.up_to(module, nodes[cut]), inputs)
            except compat.errors.RestartAnalysis:
                raise
            except Exception:
                if self.suspicion["errors"]:
                    report(start, cut, "error")
                continue
            parts.append((start, cut, graph_parts.up_to(module, nodes[cut]), compiled))
        whole = original(output, module, inputs)

        def run(*inputs: Any) -> Any:
            # All of them run at every call, since a fault may depend on the calls before.
            found = [(*part[:2], _compare(*part[2:], inputs, self.suspicion)) for part in parts]
            for start, cut, aspect in itertools.islice((x for x in found if x[2]), 1):
                report(start, cut, aspect)
            return whole(*inputs)

        return run

    def _digested(self, module: Any, nodes: list[Any], report: Call) -> Call:
        known = set(self.suspicion["digests"])
        session = self

        class Stepper(fx.Interpreter):
            def run_node(self, node: Any) -> Any:
                value = super().run_node(node)
                if session.index == session.suspicion["event"] and not session.divergences:
                    if node.op == "placeholder":
                        known.update(_digests(value))
                    elif node in nodes and not known.issuperset(_digests(value)):
                        report(nodes.index(node), nodes.index(node), "value")
                return value

        return lambda *inputs: Stepper(module).run(*inputs)


class Blame(_UpToEvent):
    """A compiled run that holds each submodule of a split graph against eager."""

    def __init__(self, request: Record) -> None:
        super().__init__(request)
        self.runs_eagerly = False
        self.suspects: list[Record] = []
        self.graph = -1
        inductor.align_random_stream()
        compat.hook("call_backend", self.call_backend)
        activity.current.on_split = self.on_split

    def results(self) -> Record:
        return {"submodules": self.suspects}

    def call_backend(self, original: Call, output: Any, module: Any, inputs: list[Any]) -> Any:
        self.graph += not nesting.backend_depth()
        return own_split.compile_and_announce(lambda x: original(output, x, inputs), module)

    def on_split(self, root: Any, parts: list[activity.Part]) -> None:
        for number, part in enumerate(parts):
            record = {"graph": self.graph, "number": number, **graph_parts.summary(part)}
            graph_parts.surround(root, part, functools.partial(self.run_part, part, record))

    def run_part(self, part: activity.Part, record: Record, compiled: Call, *inputs: Any) -> Any:
        if _compare(part.module, compiled, inputs, self.suspicion):
            self.suspects.append({**record, "event": self.index})
        return compiled(*inputs)


def _copies(inputs: tuple[Any, ...]) -> list[Any]:
    """With the same strides, and sharing memory as the originals do."""
    with compat.overrides_off():
        copies: list[Any] = copy.deepcopy(
            [x.detach() if torch.is_tensor(x) else None for x in inputs]
        )
        for index, x in enumerate(inputs):
            if copies[index] is None:
                copies[index] = x
            elif x.requires_grad:
                copies[index].requires_grad_()
                copies[index] = copies[index] if x.is_leaf else copies[index].clone()
    return copies


def _observe(graph: Call, inputs: tuple[Any, ...], gradients: bool) -> tuple[list[Any], list[Any]]:
    """The results and the inputs afterwards, and their gradients."""
    copies = _copies(inputs)
    with torch.random.fork_rng():
        results = list(filter(torch.is_tensor, pytree.tree_leaves(graph(*copies))))
    tensors = [x for x in copies if torch.is_tensor(x)]
    ends, starts = ([x for x in each if x.requires_grad] for each in (results, tensors))
    if not (gradients and ends and starts):
        return results + tensors, []
    weights = [torch.arange(1, x.numel() + 1).reshape(x.shape).to(x) for x in ends]
    found = torch.autograd.grad(ends, starts, weights, allow_unused=True, materialize_grads=True)
    return results + tensors, list(found)


def _compare(reference: Call, compiled: Call, inputs: tuple[Any, ...], suspicion: Record) -> str:
    """The aspect in which they differ, if any."""
    try:
        expected, expected_gradients = _observe(reference, inputs, suspicion["gradients"])
    except Exception:
        return ""
    try:
        actual, actual_gradients = _observe(compiled, inputs, suspicion["gradients"])
    except Exception:
        return "error" if suspicion["errors"] else ""
    with compat.overrides_off(), contextlib.suppress(Exception):
        for aspect, read in (("shape", "shape"), ("dtype", "dtype"), ("gradient", "requires_grad")):
            if [getattr(x, read) for x in expected] != [getattr(x, read) for x in actual]:
                return aspect
        if not all(map(_is_close, expected, actual)):
            return "value"
        if _sharing(expected) != _sharing(actual):
            return "aliasing"
        if suspicion["strides"] and [x.stride() for x in expected] != [x.stride() for x in actual]:
            return "strides"
        if not all(map(_is_close, expected_gradients, actual_gradients)):
            return "gradient"
    return ""


def _is_close(expected: Any, actual: Any) -> bool:
    """The verdict is in already. This only has to pass over ordinary rounding."""
    if not expected.is_floating_point():
        return bool(torch.equal(expected, actual))
    tolerance = min(500 * torch.finfo(expected.dtype).eps, 0.03)
    return bool(torch.isclose(actual, expected, tolerance, tolerance, equal_nan=True).all())


def _sharing(tensors: list[Any]) -> list[int]:
    addresses = [x.untyped_storage().data_ptr() if x.numel() else 0 for x in tensors]
    return [addresses.index(address) for address in addresses]
