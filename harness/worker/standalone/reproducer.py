"""The end of every reproducer, which holds a copy of this after the files that it imports."""

import contextlib
import copy
import ctypes
import functools
import importlib
import inspect
import linecache
import os
import pathlib
import pickle
import random
import signal
import sys
import sysconfig
import tempfile
import time
import traceback
import types
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT
from collections.abc import Callable
from inspect import unwrap  # noqa: F401 (for the probe)
from typing import Any, NoReturn

import torch

from branchsmith.backends.frontends.compile import CompiledFunction, install, settings
from branchsmith.worker.standalone.bundled import backend_named, unpack_bundled
from branchsmith.worker.standalone.common import (
    compiled_nodes,
    gpu_fault,
    next_node,
    plain_control_flow,
    run_as_main,
    seed_everything,
    sorted_members,
    wait_for_threads,
)
from branchsmith.worker.standalone.draining import drain
from branchsmith.worker.standalone.exit_handlers import exit_handlers

NOTHING_COMPILED = "makes no compiled call"
_OWN_FILE = os.path.abspath(sys._getframe().f_code.co_filename)
_NOT_THE_USERS = (
    *("<", sys._getframe().f_code.co_filename),
    *(os.path.join(x, "") for x in (sysconfig.get_path("stdlib"), os.path.dirname(torch.__file__))),
)


def members(value: Any) -> list[Any]:
    if isinstance(value, set | frozenset):
        return sorted_members(value)
    if isinstance(value, types.GeneratorType):
        return list(value.gi_frame.f_locals) if value.gi_frame else []
    if isinstance(value, torch.nn.Module):
        tables = (value._parameters, value._buffers, value._modules, value._forward_hooks)
        return [[name for name in vars(value) if not name.startswith("_")], *map(len, tables)]
    own = [name for name in getattr(value, "__dict__", ()) if not name.startswith("_dynamo")]
    slots = [
        name
        for name, _ in inspect.getmembers(type(value), inspect.ismemberdescriptor)
        if hasattr(value, name) and not name.startswith("__")
    ]
    if hasattr(value, "__next__") and not hasattr(value, "__dict__"):
        return list(copy.copy(value))
    return [*(value if hasattr(value, "__len__") else ()), *own, *slots]


def exists(get: Callable[[], Any]) -> bool:
    try:
        get()
    except (LookupError, AttributeError, ValueError):
        return False
    return True


def sharing(a: Any, b: Any) -> bool:
    """Whether a write through one tensor shows in the other."""
    before = frozen(b)
    a.detach().copy_(a.detach() == 0)
    return not close(before, frozen(b), 0)


def frozen(value: Any, depth: int = 0) -> Any:
    if isinstance(value, torch.Tensor):
        return "meta" if value.is_meta else frozen(value.detach().to_dense().tolist())
    if isinstance(value, list | tuple) and depth < 16:
        return [frozen(item, depth + 1) for item in value]
    if isinstance(value, complex):
        return [value.real, value.imag]
    if type(value) in (int, float, bool, str, bytes, type(None)):
        return value
    if isinstance(value, types.GeneratorType):
        return value.gi_frame and value.gi_frame.f_lineno
    if hasattr(value, "__code__"):
        return [value.__name__, value.__code__.co_firstlineno]
    return type(value).__name__ if " at 0x" in repr(value) else repr(value)


def close(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(close(x, y, tolerance) for x, y in zip(a, b, strict=True))
    are_floats = isinstance(a, float) and isinstance(b, float)
    # The tolerance is half of the gap that was seen, and garbage gives another gap each time.
    is_near = are_floats and abs(a - b) <= min(tolerance, max(1, abs(a)) / 4)
    return bool(tolerance and is_near) or repr(a) == repr(b)


class Side:
    """Runs the program up to the event of the finding, and answers with the probe's value."""

    def __init__(self, case: Any, is_compiled: bool, answer: Callable[[Any], NoReturn]) -> None:
        self.case, self.answer = case, answer
        self.is_compiled_side, self.is_probed, self.calls = is_compiled, True, 0
        self.before_event: Callable[[], None] | None = None
        self.is_compiled = is_compiled or case.captures_reference
        settings.reference = "eager" if self.is_compiled and not is_compiled else ""
        self.names: dict[str, Any] = {"event": -1}
        self.is_inside = False
        self.is_eager = not self.is_compiled
        self.margins = globals()["Margins"]() if case.guards_memory else None

    def is_user_file(self, path: str) -> bool:
        is_library = path.startswith(_NOT_THE_USERS) or "-packages" + os.sep in path
        return path == self.case.path or not is_library

    def listen(self, name: str) -> None:
        """`name` is that of this process."""
        case = self.case
        self.is_probed, self.refused = name == case.process, case.refused.get(name, ())
        self.names, self.calls, self.is_inside = {"event": -1}, 0, False
        settings.listener = self

    def prepare(self, folder: str, name: str) -> None:
        case, own = self.case, globals()
        install()
        own.get("install_export", bool)()
        self.listen(name)
        settings.pipeline = case.backend
        settings.build = functools.partial(backend_named, case.backend)
        if not case.has_own_generator:
            importlib.import_module("torch._inductor.config").fallback_random = True  # type: ignore[attr-defined]
        if case.threads:
            torch.set_num_threads(case.threads)
        sys.path[:0] = case.folders
        if case.backend:
            backend_named(case.backend)  # Importing it may draw random numbers.
        seed = own["seed_of"](name) if name else 0
        seed_everything(seed)
        if case.shares_readings:
            readings = os.path.join(os.path.dirname(folder), f"readings-{seed}")
            own["Readings"](readings, readings, self.is_user_file).install()
        if "follow_children" in own:
            own["follow_children"](folder, lambda: self.is_inside, lambda: self.on_fork(folder))

    def on_fork(self, folder: str) -> None:
        def join() -> None:
            self.listen(globals()["claim_name"](folder))
            globals()["at_end_of_child"](self.end)

        random.seed(0)
        self.is_probed, self.before_event, settings.listener = False, join, self

    def run(self, folder: str) -> None:
        case = self.case
        self.prepare(folder, "")
        sys.argv = [case.path, *case.arguments]
        sys.modules["__main__"] = main = types.ModuleType("__main__")
        main.__file__ = case.path
        linecache.cache[case.path] = (0, None, case.program.splitlines(True), case.path)
        if "prepare_children" in globals():
            # Other processes read the program from its file.
            main.__file__ = written_beside_its_files(case, os.path.dirname(folder))
            arguments = (folder, self.is_compiled_side, os.getpid(), list(sys.path))
            entry = f"import runpy; runpy.run_path({_OWN_FILE!r})['join']{arguments!r}"
            os.environ.update(globals()["prepare_children"](folder, entry))
        error: BaseException | None = None
        with exit_handlers(self.is_user_file) as run_exit_handlers:
            try:
                if case.ranks:
                    globals()["launch_ranks"](case.ranks, [main.__file__, *case.arguments])
                else:
                    code = compile(case.program, case.path, "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT)
                    run_as_main(code, main)
            except BaseException as raised:
                error = None if isinstance(raised, SystemExit) and not raised.code else raised
            wait_for_threads()
            if error is None:
                run_exit_handlers()
                globals().get("wait_for_children", bool)()
        self.end(error)
        self.answer(f"dies with no answer from {case.process}")

    def end(self, error: BaseException | None) -> None:
        self.names.update(event=self.names["event"] + 1, error=error)
        self.probe(is_early=self.names["event"] < self.case.event)

    def begin_event(self) -> None:
        join, self.before_event = self.before_event, None
        if join:
            join()

    def call(self, function: CompiledFunction, args: Any, kwargs: Any) -> Any:
        def run(args: Any, kwargs: Any) -> Any:
            def side() -> Any:
                is_eager = self.is_eager and self.names["event"] not in self.refused
                return (function.eager if is_eager else function.compiled)(*args, **kwargs)

            return self.event(side, {"function": function.subject, "args": args, "kwargs": kwargs})

        self.begin_event()
        if not self.is_inside and self.calls == self.case.max_calls > 0:
            self.end(None)
            os._exit(0)
        self.calls += not self.is_inside
        if self.margins and not self.is_inside:
            self.margins.surround(args)
        if not self.is_inside and self.names["event"] + 1 == self.case.explore_at:
            saved = globals()["SavedCall"](function.subject, args, kwargs)
            for variant in [None, *self.case.variants]:
                with contextlib.suppress(Exception):
                    run(*((args, kwargs) if variant is None else saved.vary(variant)))
        return run(args, kwargs)

    def backward(self, run: Callable[[], Any]) -> Any:
        self.begin_event()
        return self.event(run)

    def instead_of_internal(self, function: Any) -> Any:
        return plain_control_flow(function) if self.is_eager else None

    def event(self, run: Callable[[], Any], names: dict[str, Any] | None = None) -> Any:
        is_capturing = torch.cuda.default_generators and torch.cuda.is_current_stream_capturing()
        if self.is_inside or is_capturing:
            return run()
        case, index = self.case, self.names["event"] + 1
        self.names.update(names or {}, event=index, result=None, error=None)
        if self.is_probed and case.watch and case.watch_event < 0 and index == case.event:
            self.names["watched"] = self.evaluate(case.watch)
        self.is_inside, first_node = True, next_node()
        self.is_eager = not self.is_compiled or index in case.eager_events
        try:
            with Counts(self.names, case, is_on=index == case.event):
                self.names["result"] = run()
                drain(case.drained, index, self.names)
            return self.names["result"]
        except BaseException as error:
            self.names["error"] = error
            raise
        finally:
            self.is_inside = False
            if fault := gpu_fault():
                self.answer(f"dies with {fault}")
            if self.margins and not self.margins.are_intact():
                self.answer("dies with a write outside a tensor's memory")
            compiled_nodes.append(range(first_node, next_node() if names else first_node))
            if self.is_probed and index == case.watch_event and self.names["error"] is None:
                self.names["watched"] = self.evaluate(case.watch)
            if index == case.event:
                self.probe(is_early=False)

    def evaluate(self, expression: str) -> Any:
        return eval(expression, {**globals(), **self.names})

    def probe(self, is_early: bool) -> None:
        if not self.is_probed:
            return
        try:
            if "function" not in self.names and self.names["error"] is None:
                self.answer(NOTHING_COMPILED)
            if is_early:
                self.answer(f"ends early, with {self.names['error']!r}")
            value = self.evaluate(self.case.probe) if "torch_state" in self.case.probe else None
            with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
                self.answer(frozen(self.evaluate(self.case.probe) if value is None else value))
        except Exception as error:
            self.answer(f"raises {self.names['error'] or error!r}")


class Counts:
    """What the probes of the `breaks` and `guards` oracles look at."""

    def __init__(self, names: dict[str, Any], case: Any, is_on: bool) -> None:
        self.names, self.path = names, case.path
        self.profiler = None
        if is_on and case.probe.startswith("operations"):
            self.profiler = torch.autograd.profiler.profile()

    def __enter__(self) -> None:
        self.breaks = len(torch._dynamo.utils.graph_break_reasons)
        self.failures = sum(map(len, torch._dynamo.utils.guard_failures.values()))
        if self.profiler:
            self.profiler.__enter__()

    def __exit__(self, *error: Any) -> None:
        failures = sum(map(len, torch._dynamo.utils.guard_failures.values()))
        self.names["recompiles"] = failures - self.failures
        self.names["breaks"] = [
            [0, *(place.lineno for place in reason.user_stack if place.filename == self.path)][-1]
            for reason in torch._dynamo.utils.graph_break_reasons[self.breaks :]
        ]
        if self.profiler:
            self.profiler.__exit__(*error)
            self.names["operations"] = [
                e.name for e in self.profiler.function_events if self.counts(e)
            ]

    @staticmethod
    def counts(event: Any) -> bool:
        """Neither part of another operator nor of compiling."""
        while event := event.cpu_parent:
            if "::" in event.name or "dynamo_timed" in event.name:
                return False
        return True


def written_beside_its_files(case: Any, scratch: str) -> str:
    """The program as a file, in a folder that has links to what lay beside it."""
    home, folder = pathlib.Path(case.path), pathlib.Path(scratch, "home")
    program = folder / (home.name or "program.py")
    if not folder.exists():
        folder.mkdir()
        program.write_text(case.program, "utf-8")
        for file in set(home.parent.iterdir()) - {home} if home.is_file() else ():
            (folder / file.name).symlink_to(file.absolute())
    return str(program)


def answer_in(folder: str, leader: int, value: Any) -> NoReturn:
    """From whichever process is probed. `leader` is the first of its side."""
    pathlib.Path(folder, "answer").write_bytes(pickle.dumps(value))
    os.killpg(leader, signal.SIGKILL)
    os._exit(0)


def join(folder: str, is_compiled: bool, leader: int, search_path: list[str]) -> None:
    """For a process that the program has started, and that has just imported torch."""
    own = globals()
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # It ends with its parent.
    sys.path += search_path
    side = Side(own["Case"], is_compiled, functools.partial(answer_in, folder, leader))
    side.prepare(folder, own["claim_name"](folder))
    own["at_end_of_child"](side.end)


def run_side(case: Any, is_compiled: bool, scratch: str) -> Any:
    """In a process of its own, which may crash or hang."""
    folder = tempfile.mkdtemp(dir=scratch)
    sys.stdout.flush()
    pid = os.fork()
    if pid == 0:
        try:
            os.setsid()
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if os.path.exists(case.stdin):
                os.dup2(os.open(case.stdin, os.O_RDONLY), 0)
            Side(case, is_compiled, functools.partial(answer_in, folder, os.getpid())).run(folder)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    deadline = time.monotonic() + case.timeout
    while time.monotonic() < deadline:
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            break
        time.sleep(0.01)
    os.killpg(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with contextlib.suppress(FileNotFoundError):
        return pickle.loads(pathlib.Path(folder, "answer").read_bytes())
    return f"dies with status {status}" if time.monotonic() < deadline else "hangs"


def agrees(case: Any, eager: Any, compiled: Any) -> bool:
    if case.limit >= 0 and compiled != NOTHING_COMPILED:
        return isinstance(compiled, int) and compiled <= case.limit
    if case.compares_distributions:
        return bool(globals()["have_one_distribution"](eager, compiled))
    return close(eager, compiled, case.tolerance)


def main(case: Any) -> None:
    # This saves each side the import, but could start CUDA, which does not survive a fork.
    if not torch.backends.cuda.is_built():
        importlib.import_module("torch._dynamo")
    with unpack_bundled(), tempfile.TemporaryDirectory() as scratch:
        eager = run_side(case, False, scratch)
        for _ in range(case.attempts):
            compiled = run_side(case, True, scratch)
            if not agrees(case, eager, compiled):
                break
    print(f"{case.probe}\n  eager     {eager!r:.400}\n  compiled  {compiled!r:.400}")
    if isinstance(eager, str) and eager.startswith(("ends early", "dies with", "hangs")):
        print("The program no longer runs eagerly.")
        sys.exit(2)
    is_fixed = agrees(case, eager, compiled)
    if is_fixed and case.vector_isa:
        isa = importlib.import_module("torch._inductor.cpu_vec_isa").pick_vec_isa()
        if case.vector_isa not in str(isa):
            print(f"It needs {case.vector_isa}, which this processor or C++ compiler lacks.")
            sys.exit(2)
    print("They agree." if is_fixed else "The difference is still there.")
    sys.exit(0 if is_fixed else 1)
