"""The ways in which a script is run; harness/protocol/messages.h lists them."""

import builtins
import collections
import contextlib
import linecache
import math
import re
import traceback
from collections.abc import Iterator
from typing import Any

import torch

from branchsmith.backends.torch_hooks import capture
from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.targets import inductor
from branchsmith.backends.frontends.compile import Target
from branchsmith.worker import _native
from branchsmith.worker.runtime import branches
from branchsmith.worker import contents
from branchsmith.worker.runtime import coverage
from branchsmith.worker.runtime import lifetimes
from branchsmith.worker.runtime import shadow
from branchsmith.worker.runtime.session import Record, Session
from branchsmith.worker.standalone.common import leaves_behind
from branchsmith.worker.runtime.user_code import is_user_file
from branchsmith.worker.standalone.variants import SavedCall

_SEARCH_SECONDS = 30


class _Watched(Session):
    """Counts the operators that each compiled function runs outside graphs."""

    def __init__(self, request: Record, observer: _native.Observer | None, reads: bool) -> None:
        super().__init__(request, observer)
        self.operators = _native.OperatorWatch(is_user_file, reads)
        self.watches = reads or request["marked"] or request["counts"]
        self.totals: dict[str, collections.Counter[str]] = {}

    @contextlib.contextmanager
    def watching(self, site: Record) -> Iterator[list[Record]]:
        counts: list[Record] = []
        if site["kind"] != "call" or not self.watches:
            yield counts
            return
        self.operators.start()
        try:
            yield counts
        finally:
            counts += self.operators.stop()
            totals = self.totals.setdefault(site["name"], collections.Counter())
            totals.update(calls=1, operations_outside_graphs=self.operators.outside_graphs())

    def results(self) -> Record:
        functions = [{"name": name, **totals} for name, totals in self.totals.items()]
        return {**super().results(), "functions": functions}


class Eager(_Watched):
    """The first eager run, which writes the trace."""

    def __init__(self, request: Record) -> None:
        observer = None
        if request["trace"]:
            observer = _native.Recorder(contents, leaves_behind, request["trace"])
        super().__init__(request, observer, reads=request["branches"])
        self.source = linecache.getlines(request["script"])
        lines = enumerate(self.source, 1)
        marks = [number for number, line in lines if line.rstrip().endswith("# may break")]
        self.lines = _native.LineWatch(is_user_file, request["script"], marks)
        self.first_calls: dict[str, int] = {}

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        with contextlib.ExitStack() as stack:
            if site["kind"] == "call":
                self.first_calls.setdefault(site["name"], self.index)
                if "object-lifetime" in self.request["rules"] and not self.request["marked"]:
                    stack.enter_context(lifetimes.extended())
                elif self.request["marked"] or self.request["branches"]:
                    self.lines.start(self.index)
                    stack.callback(self.lines.stop)
            counts = stack.enter_context(self.watching(site))
            yield counts

    def take_outcomes(self) -> list[Record]:
        readings, jumps = self.operators.take_readings(), self.lines.take_jumps()
        return branches.outcomes(readings, jumps) if self.request["branches"] else []

    def results(self) -> Record:
        return {
            **super().results(),
            "source": _in_utf8(self.source),
            "marks": self.lines.marks(),
            "outcomes": self.take_outcomes(),
            "first_calls": list(self.first_calls.values()),
        }


def _in_utf8(lines: list[str]) -> str:
    """The driver writes it as that, whatever its coding line said."""
    start = [re.sub(r"^(\s*#.*?coding[:=]\s*)[-\w.]+", r"\1utf-8", line) for line in lines[:2]]
    return "".join(start + lines[2:])


class Probe(Session):
    """An eager run that tells the generator what its conditions compare, or where it fails."""

    def __init__(self, request: Record) -> None:
        super().__init__(request, None)
        self.samples: list[Record] = []
        self.error_lines: list[int] = []
        vars(builtins)["__sample__"] = self.sample

    def sample(self, condition: int, value: Any) -> Any:
        with compat.overrides_off():
            number = float(value.detach() if isinstance(value, torch.Tensor) else value)
        if math.isfinite(number):
            self.samples.append({"condition": condition, "call": self.calls - 1, "value": number})
        return value

    def end(self, error: BaseException | None) -> None:
        if isinstance(error, SyntaxError):
            self.error_lines = [error.lineno or 0]
        elif error is not None:
            frames = traceback.walk_tb(error.__traceback__)
            self.error_lines = [line for at, line in frames if is_user_file(at.f_code.co_filename)]

    def results(self) -> Record:
        return {"samples": self.samples, "error_lines": self.error_lines}


class Search(Eager):
    """An eager run that looks for variants of one call."""

    def __init__(self, request: Record) -> None:
        super().__init__(request)
        self.variants: list[str] = []
        self.attempts: dict[str, Record] = {}

    def explore(self, target: Target, args: tuple[Any, ...], kwargs: Record) -> None:
        saved = SavedCall(target.subject, args, kwargs)

        def attempt(variant: str) -> Record:
            self.take_outcomes()
            ran = True
            try:
                varied_args, varied_kwargs = saved.vary(variant)
                self.observe_call(target, varied_args, varied_kwargs, variant)
            except Exception:
                ran = False
            self.attempts[variant] = {"ran": ran, "outcomes": self.take_outcomes()}
            return self.attempts[variant]

        with compat.overrides_off():
            inputs = [_describe_input(value) for value in saved.inputs]
        self.variants = _native.explore(inputs, self.request["reached"], attempt, _SEARCH_SECONDS)

    def results(self) -> Record:
        attempts = [self.attempts.get(variant, {}) for variant in self.variants]
        return {"variants": self.variants, "attempts": attempts}


def _describe_input(value: Any) -> Record:
    if type(value) in (int, float, bool):
        return {"kind": type(value).__name__}
    if not isinstance(value, torch.Tensor) or value.layout != torch.strided or value.is_nested:
        return {"kind": "other"}
    sizes, is_floating = list(value.shape), value.is_floating_point()
    return {"kind": "tensor", "dtype": str(value.dtype), "sizes": sizes, "is_floating": is_floating}


class Captured(_Watched):
    """A compiled run that records what Dynamo does. On its own, it compares nothing."""

    def __init__(self, request: Record, observer: _native.Observer | None = None) -> None:
        super().__init__(request, observer, reads=False)
        self.runs_eagerly = False
        self.capture = capture.Capture(None, request["keeps_guards"], self.operators.compiling)
        if request["counts"]:
            self.capture.wrap_graph = lambda graph: _native.CountedGraph(self.operators, graph)
        capture.record_into(self.capture)
        inductor.align_random_stream()

    @contextlib.contextmanager
    def around(self, site: Record, repeat_of: int = -1) -> Iterator[list[Record]]:
        self.capture.context = {"event": self.index, "site": site, "repeat_of": repeat_of}
        try:
            with self.watching(site) as counts:
                yield counts
        finally:
            self.capture.context = None

    def results(self) -> Record:
        extra = {"frames": self.capture.frames, "uses_aten": compat.has_used_aot_autograd()}
        return {**super().results(), **extra, "uses_inductor": compat.has_used_inductor()}


class Compare(Captured):
    """The compiled run."""

    def __init__(self, request: Record) -> None:
        self.comparer = _native.Comparer(
            contents, leaves_behind, request["trace"], request["candidates"], request["marked"]
        )
        super().__init__(request, self.comparer)
        self.identical_calls: dict[tuple[Any, ...], int] = {}
        self.target: Target | None = None
        self.pinned: tuple[int, ...] = ()  # the arguments for which an equal one is not the same
        coverage.start("" if request["fresh"] else request["coverage"], request["backend"])

    def observe_call(
        self, target: Target, args: list[Any], kwargs: Record, variant: str = ""
    ) -> Any:
        self.target = target
        self.pinned = tuple(id(x) for x in (*args, *kwargs.values()) if compat.is_pinned(x))
        return super().observe_call(target, args, kwargs, variant)

    @contextlib.contextmanager
    def around(self, site: Record, repeat_of: int = -1) -> Iterator[list[Record]]:
        if self.index in self.request["cold_events"]:
            compat.switch_off_disk_caches()
            compat.forget_compiled_code()
        self.runs_eagerly = self.index in self.request["eager_events"]
        fingerprint = self.comparer.fingerprint() if site["kind"] == "call" else 0
        key = (self.target, self.pinned, fingerprint)
        frames_before = len(self.capture.frames)
        try:
            with super().around(site, self.identical_calls.get(key, repeat_of)) as counts:
                yield counts
        finally:
            if len(self.capture.frames) > frames_before or len(self.identical_calls) > 1024:
                self.identical_calls.clear()
            if fingerprint and not self.runs_eagerly:
                self.identical_calls[key] = self.index
            self.runs_eagerly = False

    def results(self) -> Record:
        return {**super().results(), "lines": coverage.take()}


class Judge(Session):
    """The second eager run."""

    def __init__(self, request: Record) -> None:
        run = _native.ShadowRun(shadow, request["noise"]) if request["noise"] else None
        self.mode = shadow.ShadowMode(run) if run else None
        self.judge = _native.Judge(
            contents, leaves_behind, request["trace"], request["candidates"], run
        )
        super().__init__(request, self.judge)

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        with contextlib.ExitStack() as stack:
            if site["kind"] == "call" and "object-lifetime" in self.request["rules"]:
                stack.enter_context(lifetimes.extended())
            if self.judge.needs_shadow():
                stack.enter_context(compat.beneath_dispatch_modes(self.mode))
            yield []
