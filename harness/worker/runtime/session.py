"""One run of a script: turns its compiled calls and backward passes into an observer's events."""

import contextlib
import functools
import inspect
import os
import sys
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import torch

from branchsmith.backends import activity
from branchsmith.backends.frontends.compile import Call, CompiledFunction
from branchsmith.backends.torch_hooks import compat, cuda_graphs, failures
from branchsmith.worker import contents
from branchsmith.worker._native import Observer, Region
from branchsmith.worker.jobs.messages import Record, ScriptReply, ScriptRun
from branchsmith.worker.runtime import devices, lifetimes, random_streams, user_code
from branchsmith.worker.standalone import common
from branchsmith.worker.standalone.draining import drain
from branchsmith.worker.standalone.variants import SavedCall

Root = tuple[str, str, Region, object]


class Session:
    """The base of each kind of run, eager or compiled. Subclasses override `around`."""

    def __init__(
        self, run: ScriptRun, reply: ScriptReply, observer: Observer | None = None
    ) -> None:
        self.run, self.reply = run, reply
        self.observer = observer
        self.index = -1
        self.calls = 0
        self.threads: set[int] = set()
        self.backends: dict[str, None] = {}
        self.runs_eagerly = True
        # Set by whoever runs the script.
        self.stop: Callable[[], NoReturn] = sys.exit
        self.fail: Callable[[Exception], NoReturn] = lambda error: sys.exit()
        self.crash: Callable[[str], NoReturn] = lambda how: sys.exit()
        self.report_progress: Callable[[int, Record], None] = lambda index, site: None
        self.on_event: list[Callable[[int], None]] = []  # each is told the index, beforehand
        self.on_last_call: Callable[[], object] = lambda: None  # that --max-calls allows
        self.has_seen_enough = False  # and only goes on for the sake of other processes
        self.process = ""
        self._backend = ""
        self._settings: Record = {}  # those of the latest call that its site names
        self._exported: set[tuple[str, str]] = set()
        self._lock = threading.Lock()
        self._owner: int | None = None
        self._in_backward = False
        self._captured: dict[str, None] = {}
        self._event: tuple[Record, Record] | None = None  # its site and its names

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        """Surrounds the event itself. Yields a list to fill with its operation counts."""
        yield []

    def finish(self) -> None:
        """Completes the reply, when the script has ended or has been stopped."""
        reply = self.reply
        reply.judgement = self.observer.judgement() if self.observer else {}
        for name in self._captured:
            omission = f"{name}, inside a CUDA graph that the script captures itself"
            reply.judgement.setdefault("not_compared", []).append(omission)
        reply.calls, reply.threads = self.calls, len(self.threads)
        reply.exported = len(self._exported)
        reply.backends, reply.uses_gpu = list(self.backends), bool(common.gpus_in_use())

    def instead_of_internal(self, function: Call) -> Call | None:
        is_plain = self.runs_eagerly and "control-flow-limits" not in self.run.rules
        plain = common.plain_control_flow(function) if is_plain else None
        if plain:
            self.note_precondition("control-flow-limits")
        return plain

    def note_precondition(self, name: str) -> None:
        self.reply.preconditions.setdefault(name, self.index)

    def is_in_event(self) -> bool:
        return self._owner is not None

    def call(self, callee: CompiledFunction, args: tuple[Any, ...], kwargs: Record) -> Any:
        if self._is_nested() or self._is_captured(callee.name):
            return self._side_of(callee)(*args, **kwargs)
        if self.calls == self.run.max_calls > 0:
            self.on_last_call()
            self.end_early()
        if self.index + 1 == self.run.explore_at:
            self.explore(callee, args, kwargs)
            self.stop()
        return self.observe_call(callee, list(args), kwargs)

    def end_early(self) -> NoReturn:
        self.reply.notes.append(
            f"it was ended after call {self.run.max_calls}, as --max-calls asks"
        )
        self.end(None)
        self.stop()

    def stop_waiting(self) -> None:
        if not self.is_in_event():
            self.reply.notes.append("its other processes were idle after that, and were ended too")
            self.end_early()

    def explore(self, callee: CompiledFunction, args: tuple[Any, ...], kwargs: Record) -> None:
        saved = SavedCall(callee.subject, args, kwargs)
        compat.raise_recompile_limit(by=len(self.run.variants))
        with contextlib.suppress(Exception):
            self.observe_call(callee, list(args), kwargs)
        for variant in self.run.variants:
            varied_args, varied_kwargs = saved.vary(variant)
            with contextlib.suppress(Exception):
                self.observe_call(callee, varied_args, varied_kwargs, variant)

    def observe_call(
        self, callee: CompiledFunction, args: list[Any], kwargs: Record, variant: str = ""
    ) -> Any:
        self.calls += 1
        self.threads.add(threading.get_ident())
        if "object-lifetime" in self.run.rules:
            lifetimes.switch_on(callee.subject)
        self._backend = callee.backend
        self.backends[callee.backend] = None
        is_on = functools.partial(compat.is_inductor_option_on, callee.options)
        is_inductor = callee.backend == "inductor" and not self.runs_eagerly
        self._settings = {
            "asks_for_eagers_draws": is_inductor
            and self.run.has_own_generator
            and is_on("fallback_random"),
            "is_frozen": is_inductor and is_on("freezing") and not torch.is_grad_enabled(),
        }

        def run() -> Any:
            first_node = common.next_node()
            try:
                return self._agree_or_refuse(callee, args, kwargs)
            finally:
                if common.next_node() > first_node:
                    common.compiled_nodes.append(range(first_node, common.next_node()))

        site = {"kind": "call", "name": callee.name, "variant": variant}
        return self._observe(
            site, run, {"args": args, "kwargs": kwargs, "function": callee.subject}
        )

    def backward(self, run: Callable[[], Any]) -> Any:
        if self._is_nested() or self._is_captured("a backward pass"):
            return run()
        self.reply.backward_events.append(self.index + 1)
        return self._observe({"kind": "backward", "name": "backward"}, run, {})

    def end(self, error: BaseException | None) -> None:
        def run() -> None:
            if error is not None:
                raise error

        with contextlib.suppress(type(error) if error else Exception):
            self._observe({"kind": "end", "name": "the end of the script"}, run, {})

    @contextlib.contextmanager
    def noting_backends_changes(self) -> Iterator[None]:
        """Surrounds a compilation. What the backend stores in the script's objects is its own."""
        event = self._event if self._owner == threading.get_ident() else None
        if self.observer is None or event is None or self.has_seen_enough:
            yield
            return
        with self._observing(*event) as roots:
            self.observer.before_backend(roots)
        try:
            yield
        finally:
            with self._observing(*event) as roots:
                self.observer.after_backend(roots)

    def _agree_or_refuse(self, callee: CompiledFunction, args: list[Any], kwargs: Record) -> Any:
        """Once a refusal is known, the script meets it on both sides."""
        if callee.is_refusal:
            self._exported.add((callee.name, callee.backend))
        is_refused = self.index in self.run.refused.get(self.process, ())
        if self.runs_eagerly and not is_refused:
            return callee.eager(*args, **kwargs)
        try:
            return callee.compiled(*args, **kwargs)
        except Exception as error:
            if is_refused:
                why = activity.headline(str(error))
                self.reply.notes.append(f"{callee.name} refuses call {self.calls}: {why}")
                self.reply.refused_calls += callee.is_refusal is not None
                raise
            if not (callee.is_refusal and callee.is_refusal(error)):
                if self.run.fresh and failures.is_asked_for(error):
                    self.reply.refusals.setdefault(self.process, self.index)
                raise
        self.reply.refusals.setdefault(self.process, self.index)
        return callee.eager(*args, **kwargs)

    def _side_of(self, callee: CompiledFunction) -> Call:
        return callee.eager if self.runs_eagerly else callee.compiled

    def _is_nested(self) -> bool:
        # Autograd has threads of its own.
        return self._in_backward or self._owner == threading.get_ident()

    def _is_captured(self, name: str) -> bool:
        if is_captured := devices.is_capturing():
            self._captured[name] = None
        return is_captured

    def _wait_for_gpus(self) -> None:
        """A kernel's fault would otherwise surface in whichever CUDA call comes next."""
        if fault := common.gpu_fault():
            self.crash(fault)

    def _observe(self, site: Record, run: Callable[[], Any], names: Record) -> Any:
        with self._lock:
            self._owner, self._in_backward = threading.get_ident(), site["kind"] == "backward"
            try:
                self.index += 1
                site.update(_caller(), backend=self._backend, call=self.calls)
                site.update(process=self.process, rank=_rank() if self.process else -1)
                site.update(self._settings)
                self._event = site, names
                self.report_progress(self.index, site)
                for notify in self.on_event:
                    notify(self.index)
                random_states = self._begin(site, names)
                counts: list[Record] = []
                try:
                    with self.around(site) as counts:
                        names["result"] = run()
                        drain(self.run.drained, self.index, names)
                except BaseException as error:
                    devices.note(error)
                    if contents.is_user_class(type(error)) and site["kind"] != "end":
                        names["error"] = error
                    self._end(site, names, error, counts, random_states)
                    raise
                self._end(site, names, None, counts, random_states)
                return names.pop("result")
            finally:
                self._owner, self._in_backward, self._event = None, False, None

    def _begin(self, site: Record, names: Record) -> list[Any]:
        self._wait_for_gpus()
        cuda_graphs.watch()
        if self.observer is None or self.has_seen_enough:
            return []
        with self._observing(site, names) as roots:
            self._follow_instructions(self.observer.begin(site, roots), names, [])
            # Reading its state is slow, and no generated program draws from NumPy.
            return random_streams.read(with_numpy=self.run.fresh)

    def _end(
        self,
        site: Record,
        names: Record,
        error: BaseException | None,
        counts: list[Record],
        random_states: list[Any],
    ) -> None:
        self._wait_for_gpus()
        expired = cuda_graphs.take_expired()
        if self.observer is None or self.has_seen_enough:
            return
        with self._observing(site, names) as roots:
            self.observer.note_expired(expired)
            instructions = self.observer.end(
                roots, failures.describe(error), counts, random_streams.changes(random_states)
            )
            self._follow_instructions(instructions, names, random_states)

    @contextlib.contextmanager
    def _observing(self, site: Record, names: Record) -> Iterator[list[Root]]:
        """A failure in here is ours, and must not reach the script's handlers."""
        try:
            state = common.torch_state()
            with compat.overrides_off():
                yield _roots(site, names, state)
        except Exception as error:
            self.fail(error)

    def _follow_instructions(
        self, instructions: Any, names: Record, random_states: list[Any]
    ) -> None:
        assignments, changed, stop = instructions
        if stop and not (self.run.has_processes or self.process):
            self.stop()
        self.has_seen_enough = stop
        for access, value in assignments:
            # An item of a tuple, for one, cannot be assigned.
            with contextlib.suppress(Exception):
                exec(f"{access} = value", {"value": value, "unwrap": inspect.unwrap}, names)
        if changed:
            random_streams.restore(random_states, changed)


def _caller() -> Record:
    frame: types.FrameType | None = sys._getframe()
    while frame and not user_code.is_user_file(frame.f_code.co_filename):
        frame = frame.f_back
    return {"file": frame.f_code.co_filename, "line": frame.f_lineno or 0} if frame else {}


def _rank() -> int:
    distributed = torch.distributed
    if distributed.is_available() and distributed.is_initialized():
        return int(distributed.get_rank())
    rank = os.environ.get("RANK", "")
    return int(rank) if rank.isdigit() else -1


def _roots(site: Record, names: Record, state: dict[str, str]) -> list[Root]:
    roots: list[Root] = []
    if "result" in names:
        region = Region.GRADIENT if site["kind"] == "backward" else Region.RESULT
        roots.append(("result", "result", region, names["result"]))
    if "error" in names:
        roots.append(("error", "error", Region.RESULT, names.pop("error")))
    if site["kind"] == "call":
        function = names["function"]
        labels = _parameter_names(function)
        for index, value in enumerate(names["args"]):
            label = labels[index] if index < len(labels) else f"args[{index}]"
            roots.append((label, f"args[{index}]", Region.ARGUMENT, value))
        for name, value in names["kwargs"].items():
            roots.append((name, f"kwargs[{name!r}]", Region.ARGUMENT, value))
        roots.append((site["name"].rpartition(".")[2] + "()", "function", Region.STATE, function))
        for modes in (common.function_modes, common.dispatch_modes):
            for index, mode in enumerate(modes()):
                access = f"{modes.__name__}()[{index}]"
                roots.append((access, access, Region.STATE, mode))
    roots += [
        (name, f"torch_state()[{name!r}]", Region.TORCH_STATE, x) for name, x in state.items()
    ]
    return roots


def _parameter_names(function: Any) -> tuple[str, ...]:
    if not isinstance(function, types.FunctionType | types.MethodType):
        function = vars(type(function)).get("forward")
        return _parameter_names(function)[1:] if function else ()
    code = function.__code__
    return code.co_varnames[isinstance(function, types.MethodType) : code.co_argcount]
