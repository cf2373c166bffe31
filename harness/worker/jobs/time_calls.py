"""The run that `bench` measures; harness/bench/sampling.cc steers it."""

import contextlib
import enum
import functools
import os
import reprlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch.utils import _pytree as pytree

from branchsmith.backends.frontends.compile import CompiledFunction
from branchsmith.backends.torch_hooks import capture, compat, cuda_graphs, phases
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import Frame, Record, ScriptReply, ScriptRequest, Timing
from branchsmith.worker.runtime import gpu_meter
from branchsmith.worker.runtime.job_steps import Host
from branchsmith.worker.runtime.script_job import run_script
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.standalone.common import leaves_behind
from branchsmith.worker.standalone.variants import modules_near

_TIMER = Path(__file__).parents[2] / "bin" / "libbranchsmith-timer.so"
# CUDA graphs are recorded at the second call, and replayed from the third.
_WARM_UP_CALLS = 3
# Dynamo compiles no more by default, and an argument may be another text in every call.
_MOST_WAYS = 8


@dataclass(kw_only=True)
class TimeCallsRequest(ScriptRequest):
    folder: str  # for the compiler's caches
    times_calls: bool  # and not only compilation


@dataclass(kw_only=True)
class TimeCallsReply(ScriptReply):
    frames: list[Frame] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)


def run(request: TimeCallsRequest, host: Host) -> TimeCallsReply:
    return run_script(_Timing, request, TimeCallsReply(), host)


@dataclass
class _LastCall:
    callee: CompiledFunction
    args: list[Any]
    kwargs: Record
    state: _native.ThreadState  # grad mode, autocast, function modes and the like
    training: list[tuple[Any, bool]]  # of each module in it
    has_backward: bool = False


class _Side:
    """The last call of a function, to be repeated either eagerly or compiled."""

    def __init__(self, session: Session, call: _LastCall, is_eager: bool) -> None:
        self.session, self.call, self.is_eager = session, call, is_eager
        self.function = call.callee.eager if is_eager else call.callee.compiled
        self.ends: list[Any] = []
        self.weights: list[Any] = []

    def forward(self) -> Any:
        self.session.runs_eagerly = self.is_eager
        return self.function(*self.call.args, **self.call.kwargs)

    def prepare(self) -> None:
        results = pytree.tree_leaves(self.forward())
        self.ends = [x for x in results if torch.is_tensor(x) and x.requires_grad]
        if len(self.weights) != len(self.ends):
            self.weights = list(map(torch.ones_like, self.ends))

    def forget_gradients(self) -> None:
        """A CUDA graph takes back the memory of its gradients, so nothing may be added to them."""
        self.prepare()
        for end in self.ends:
            for leaf in leaves_behind(end):
                leaf.grad = None

    def backward(self) -> None:
        torch.autograd.backward(self.ends, self.weights)
        self.ends = []

    def step(self) -> bool:
        """Returns whether it had a backward pass."""
        if not self.call.has_backward:
            self.forward()
            return False
        self.prepare()
        has_gradient = bool(self.ends)
        self.backward()
        return has_gradient

    def is_on_gpu(self) -> bool:
        arguments = pytree.tree_leaves((self.call.args, self.call.kwargs))
        has_gpu_input = any(torch.is_tensor(x) and x.is_cuda for x in arguments)
        return has_gpu_input or gpu_meter.peak_bytes(self.step) > 0


class _Timing(Session):
    """Runs the script compiled, and then times the last call of each function in each way."""

    def __init__(self, request: TimeCallsRequest, reply: TimeCallsReply) -> None:
        super().__init__(request.run, reply)
        self.request, self.timings = request, reply.timings
        self.runs_eagerly = False
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = f"{request.folder}/inductor"
        os.environ["TRITON_CACHE_DIR"] = f"{request.folder}/triton"
        # Threads that wait for one another make a time depend on every other process.
        if "OMP_NUM_THREADS" not in os.environ:
            torch.set_num_threads(1)
        compat.config_of("_inductor").compile_threads = 1
        self.timer = _native.Timer(str(_TIMER))
        self.clock = _native.PhaseClock(self.timer)
        self.phases = phases.Phases(self.clock)
        self.capture = capture.Capture(keeps_guards=True, frames=reply.frames)
        capture.record_into(self.capture)
        self.names: dict[Any, str] = {}
        self.last_calls: dict[
            str, dict[str, _LastCall]
        ] = {}  # by function and way, the latest last

    def observe_call(
        self, callee: CompiledFunction, args: list[Any], kwargs: Record, variant: str = ""
    ) -> Any:
        name = self.phases.function = self._name_of(callee)
        training = [(module, module.training) for module in _modules_of(callee.subject)]
        call = _LastCall(callee, args, kwargs, _native.ThreadState(), training)
        way = _way_of(call)
        # A call that raises is kept only if the function has no other.
        ways = self.last_calls.setdefault(name, {way: call})
        result = super().observe_call(callee, args, kwargs, variant)
        ways.pop(way, None)
        ways[way] = call
        if len(ways) > _MOST_WAYS:
            del ways[next(iter(ways))]
        return result

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        if site["kind"] == "backward":
            for ways in self.last_calls.values():
                [*ways.values()][-1].has_backward = True
        self.capture.context = {"site": {**site, "name": self.phases.function}}
        try:
            yield []
        finally:
            self.capture.context = None

    def end(self, error: BaseException | None) -> None:
        if error is not None:
            return
        # From here on, a compiled function inside another is no event.
        self._in_backward = True
        self.phases.function = ""
        calls: list[_LastCall] = []
        for name, ways in self.last_calls.items():
            *earlier, (_, last) = ways.items()
            # The compilations are the function's, which is listed under its name with its last way.
            self.timings.append(
                {
                    "name": name,
                    "backend": last.callee.backend,
                    "kernels": self.phases.kernels[name],
                    "phases": self.clock.costs_of(name),
                    "yardstick": self.clock.yardstick_of(name),
                }
            )
            calls.append(last)
            for way, call in earlier if self.request.times_calls else ():
                timing = {"name": f"{name} ({way})", "backend": call.callee.backend}
                self.timings.append(timing | {"is_earlier_way": True})
                calls.append(call)
        for timing, call in (
            zip(self.timings, calls, strict=True) if self.request.times_calls else ()
        ):
            for module, is_training in call.training:
                module.training = is_training
            try:
                timing |= call.state.run(functools.partial(self._time, call))
            except Exception as failure:
                why = f"{type(failure).__name__}: {failure}".partition("\n")[0]
                timing["trouble"] = f"its last call cannot be repeated: {why}"

    def _name_of(self, callee: CompiledFunction) -> str:
        """Another function of the same name, such as a second lambda, gets a number."""
        key = (callee.name, getattr(callee.subject, "__code__", type(callee.subject)))
        if key not in self.names:
            namesakes = sum(name == callee.name for name, _ in self.names)
            self.names[key] = callee.name + (f" #{namesakes + 1}" if namesakes else "")
        return self.names[key]

    def _time(self, call: _LastCall) -> Record:
        cuda_graphs.watch()
        # The graph behind an argument is not this function's, and may have been freed.
        call.args = list(map(_detached, call.args))
        call.kwargs = {name: _detached(value) for name, value in call.kwargs.items()}
        eager, compiled = _Side(self, call, is_eager=True), _Side(self, call, is_eager=False)
        if call.has_backward and cuda_graphs.runs():
            eager.forget_gradients()
        for _ in range(_WARM_UP_CALLS):
            eager.step()
        is_on_gpu = eager.is_on_gpu()
        # The eager side compiles too, for torch.cond and the like.
        compilations = self.phases.frames
        for _ in range(_WARM_UP_CALLS):
            has_backward = compiled.step()
        subjects: list[tuple[str, Callable[[], Any] | None, Callable[[], Any]]] = [
            ("forward", None, compiled.forward),
            ("eager forward", None, eager.forward),
            ("guards", None, compiled.forward),
        ]
        if has_backward:
            subjects.append(("backward", compiled.prepare, compiled.backward))
            subjects.append(("eager backward", eager.prepare, eager.backward))
        benchmarks = self.timer.time(subjects, gpu_meter.Stopwatch() if is_on_gpu else None)
        # What was timed is then not what was checked and counted.
        if self.phases.frames > compilations:
            return {"trouble": "its last call recompiles when it is repeated after the script"}
        peak_bytes = gpu_meter.peak_bytes if is_on_gpu else _native.peak_bytes
        return {
            "benchmarks": benchmarks,
            "is_on_gpu": is_on_gpu,
            "peak_bytes": peak_bytes(compiled.step),
            "eager_peak_bytes": peak_bytes(eager.step),
        }


def _modules_of(subject: Any) -> list[Any]:
    return [module for root in modules_near(subject, []) for module in root.modules()]


def _way_of(call: _LastCall) -> str:
    """What makes a call need other graphs, beside its sizes."""
    way = ["training" if call.training[0][1] else "evaluation"] if call.training else []
    way += [] if torch.is_grad_enabled() else ["no grad"]
    way += ["autocast"] if any(map(torch.is_autocast_enabled, ("cpu", "cuda"))) else []
    tensors = [x for x in pytree.tree_leaves((call.args, call.kwargs)) if torch.is_tensor(x)]
    way += sorted({str(x.dtype).removeprefix("torch.") for x in tensors})
    for name, value in (*enumerate(call.args), *sorted(call.kwargs.items())):
        if isinstance(value, bool | str | enum.Enum | None):
            way.append((f"{name}=" if isinstance(name, str) else "") + reprlib.repr(value))
    return ", ".join(way)


def _detached(value: Any) -> Any:
    is_computed = torch.is_tensor(value) and not value.is_leaf
    return value.detach().requires_grad_() if is_computed else value
