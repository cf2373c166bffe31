"""Follows a script into the processes that it starts. A reproducer holds a copy.

Each gets a name that is the same in every run, by which its runs are paired.
"""

import atexit
import contextlib
import functools
import importlib
import inspect
import itertools
import multiprocessing
import multiprocessing.process
import multiprocessing.util
import os
import re
import signal
import socket
import subprocess
import sys
import traceback
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from branchsmith.backends.torch_hooks.hooks import TORCH_FOLDER, patch
from branchsmith.backends.torch_hooks.imports import when_imported

_NAME = "BRANCHSMITH_PROCESS"  # the start of a child's name; without it, a child is not followed
_SITECUSTOMIZE = """
import importlib.machinery, importlib.util, os, sys

sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
if sys.prefix == {prefix!r} and {variable!r} in os.environ:
    when_imported("torch", lambda torch: exec({entry!r}, {{}}))
if hidden := importlib.machinery.PathFinder.find_spec("sitecustomize"):
    sys.modules["sitecustomize"] = importlib.util.module_from_spec(hidden)
    hidden.loader.exec_module(sys.modules["sitecustomize"])
"""
# In a command line, what keeps Python from loading that file.
_SHIELDS = re.compile(
    r"python[\d.]* (?:-[A-Za-z]+ )*?(-[A-Za-z]*[IES])[A-Za-z]* |(PYTHONPATH=)(?!\S*\$\{?PYTHONPATH)"
)
_subprocesses: list[Any] = []  # of Python


def prepare_children(folder: str, entry: str) -> dict[str, str]:
    """Returns the variables with which a new process of this interpreter runs `entry`, once it has
    imported torch."""
    text = _SITECUSTOMIZE.format(prefix=sys.prefix, variable=_NAME, entry=entry)
    Path(folder, "sitecustomize.py").write_text(inspect.getsource(when_imported) + text, "utf-8")
    return _leading_to(folder, os.environ, "")


def follow_children(
    folder: str,
    is_in_event: Callable[[], bool],
    on_fork: Callable[[], None],
    on_escape: Callable[[str], None] = lambda what: None,
) -> None:
    """A fork within an event is the compiler's, and is not followed."""
    commands, forks = itertools.count(1), [0]

    def note_escape(line: str) -> None:
        if shield := _SHIELDS.search(line):
            on_escape(f"a Python process that is started with {shield[1] or shield[2]}")

    def start(original: Any, process: Any, args: Any, *rest: Any, **options: Any) -> None:
        is_line = isinstance(args, str | bytes | os.PathLike)
        args = args if is_line else list(args)
        line = " ".join(map(os.fsdecode, [args] if is_line else args))
        program = line.partition(" ")[0] if is_line else os.fsdecode([*args, ""][0])
        given = dict(os.environ if options.get("env") is None else options["env"])
        name = os.environ.get(_NAME, "")
        is_compilers, is_python = _is_for_inductor(), "python" in os.path.basename(program)
        if is_compilers:
            given.pop(_NAME, None)
        else:
            # Libraries run other programs when they see fit, so those are not counted.
            own_name = f"{name}/subprocess {next(commands)}" if is_python else name
            given.update(_leading_to(folder, given, own_name))
            note_escape(line)
        has_positional_environment = len(rest) >= 10
        original(
            process,
            args,
            *rest,
            **options if has_positional_environment else options | {"env": given},
        )
        if is_python and not is_compilers:
            _subprocesses.append(process)

    def spawn(original: Any, *arguments: Any) -> Any:
        os.environ.update(_leading_to(folder, os.environ, os.environ.get(_NAME, "")))
        return original(*arguments)

    def run_shell(original: Any, line: Any) -> Any:
        note_escape(os.fsdecode(line))
        return spawn(original, line)

    def count_fork() -> None:
        forks[0] += not is_in_event()

    def in_child() -> None:
        nonlocal commands
        _subprocesses.clear()
        if not is_in_event():
            by_multiprocessing = any("multiprocessing" in file for file in _files_on_stack())
            if not by_multiprocessing:
                os.environ[_NAME] = f"{os.environ.get(_NAME, '')}/fork {forks[0]}"
            commands, forks[0] = itertools.count(1), 0
            on_fork()

    patch(subprocess.Popen, "__init__", start)
    patch(multiprocessing.util, "spawnv_passfds", spawn)
    patch(os, "system", run_shell)
    if rendezvous := sys.modules.get("torch.distributed.rendezvous"):
        patch(rendezvous, "_create_c10d_store", functools.partial(_meet_at_own_port, folder))
    os.register_at_fork(before=count_fork, after_in_child=in_child)


def _meet_at_own_port(
    folder: str, original: Any, host: str, port: int, *args: Any, **kw: Any
) -> Any:
    """Scripts that run side by side often name the same port, and would meet each other's ranks."""
    has_launchers_store = os.environ.get("TORCHELASTIC_USE_AGENT_STORE") == "True"
    if host in ("localhost", "127.0.0.1") and port and not has_launchers_store:
        link = Path(folder, f"port {port}")
        with socket.create_server((host, 0)) as free, contextlib.suppress(FileExistsError):
            link.symlink_to(str(free.getsockname()[1]))
        port = int(os.readlink(link))
    return original(host, port, *args, **kw)


def _leading_to(folder: str, environment: Any, name: str) -> dict[str, str]:
    others = [each for each in environment.get("PYTHONPATH", "").split(os.pathsep) if each]
    return {"PYTHONPATH": os.pathsep.join(dict.fromkeys([folder, *others])), _NAME: name}


def _files_on_stack() -> list[str]:
    return [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())]


def _is_for_inductor() -> bool:
    return any(file.startswith(TORCH_FOLDER + "_inductor") for file in _files_on_stack())


def shares_work_by_chance() -> bool:
    """Whether this process takes its tasks from the queue of a pool."""
    pools = ("multiprocessing/pool.py", "concurrent/futures/process.py")
    return any(file.endswith(pools) for file in _files_on_stack())


def describe_process() -> str:
    parts = [os.environ.get(_NAME, ""), multiprocessing.current_process().name]
    parts += [f"rank {os.environ['RANK']}"] if "RANK" in os.environ else []
    return "/".join(part for part in parts if part != "MainProcess").strip("/") or "process"


def claim_name(folder: str) -> str:
    """Processes that nothing else tells apart are numbered as they come."""
    base = describe_process()
    for number in itertools.count(1):
        name = base if number == 1 else f"{base} ({number})"
        try:
            Path(folder, f"{seed_of(name):08x}.claim").touch(exist_ok=False)
        except FileExistsError:
            continue
        os.environ[_NAME] = name
        break
    return name


def seed_of(name: str) -> int:
    return zlib.crc32(os.fsencode(name))


def at_end_of_child(finish: Callable[[BaseException | None], None]) -> None:
    """Calls `finish` once, with the uncaught error, however this process ends but by a crash."""
    waiting = {os.getpid(): finish}

    def end() -> None:
        if run := waiting.pop(os.getpid(), None):
            # A pool terminates its workers just as they are leaving.
            with contextlib.suppress(ValueError):
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
            run(getattr(sys, "last_value", None))

    def leave(original: Any, status: int) -> None:
        end()
        original(status)

    def terminate(number: int, frame: Any) -> None:
        end()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    atexit.register(end)
    patch(os, "_exit", leave)
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        with contextlib.suppress(ValueError):  # Only the main thread may.
            signal.signal(signal.SIGTERM, terminate)


def watch_for_failures(on_failure: Callable[[], object]) -> None:
    """multiprocessing only prints the error that ends one of its processes."""

    def bootstrap(original: Any, process: Any, *args: Any, **kwargs: Any) -> Any:
        work = process.run

        def run() -> None:
            try:
                work()
            except Exception as error:
                sys.last_value = error
                on_failure()
                raise

        process.run = run
        return original(process, *args, **kwargs)

    patch(multiprocessing.process.BaseProcess, "_bootstrap", bootstrap)


def _wait_until_idle(process: Any) -> None:
    """A server may never end."""
    ticks: list[list[str]] = []
    while process.poll() is None and (len(ticks) < 2 or ticks[-1] != ticks[-2]):
        ticks.append(
            Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)


def wait_for_children() -> None:
    """As Python does when it exits, and also for the subprocesses that would outlive it."""
    for process in _subprocesses:
        _wait_until_idle(process)
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(10)
    # It ends the workers of executors, which would otherwise wait for ever.
    if executors := sys.modules.get("concurrent.futures.process"):
        executors._python_exit()
    vars(multiprocessing.util)["_run_finalizers"](0)  # These end the managers.
    for child in multiprocessing.active_children():
        if child.daemon:
            child.terminate()
        child.join()


def launch_ranks(count: int, target: list[str]) -> None:
    """`target` is a script or `-m` and a module, and then the arguments."""
    launcher = importlib.import_module("torch.distributed.run")
    launcher.main(["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={count}", *target])
