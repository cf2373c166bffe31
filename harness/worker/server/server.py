"""The fork server: has torch imported and warm, and runs each request in a child."""

import contextlib
import gc
import json
import mmap
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TextIO

import torch

from branchsmith.backends.torch_hooks import compat, cuda_driver, shortcuts
from branchsmith.worker.jobs.messages import Record
from branchsmith.worker.runtime import processes as followed
from branchsmith.worker.server import child, dispatch, processes, standard_streams
from branchsmith.worker.server.cache import Cache

# Dynamo never gives all of its memory back.
_RUNS_PER_CHILD = 2000
_SECONDS_BETWEEN_REPORTS = 1
_REPORTS_BEFORE_ENDING = 10


@dataclass
class _Child:
    pid: int
    connection: Connection
    runs: int = 0


class Server:
    def __init__(self, driver: TextIO, cache: Cache, allow_cuda: Callable[[], object]) -> None:
        self.cache = cache
        self.allow_cuda = allow_cuda
        self.driver = driver
        self.progress = mmap.mmap(-1, 1 << 16)
        self.warm: _Child | None = None

    def serve(self, send: Callable[[Record], None]) -> None:
        self.send = send
        processes.adopt_orphans()
        shortcuts.take_for_every_run()
        _warm_up()
        try:
            for line in self.driver:
                message = json.loads(line)
                is_ours = getattr(dispatch.JOBS[message["job"]], "RUNS_IN_SERVER", False)
                send(self._run_here(message) if is_ours else self._run(message))
        finally:
            processes.end_descendants()

    def preloading(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds imports that every later child is to have."""
        self._retire_warm()
        return _frozen_in_gc()

    def _run_here(self, message: Record) -> Record:
        try:
            return dispatch.run(message, self)
        except Exception as error:
            return dispatch.failed(error)

    def _run(self, request: Record) -> Record:
        if cuda_driver.has_started():
            how = f"an import has started CUDA before any script, with torch {torch.__version__}"
            return {"status": "failed", "how": how}
        # Only a fresh child follows the processes that its script starts.
        folder = request["request"].get("run", {}).get("folder", "") if request["fresh"] else ""
        if folder:
            followed.clear(folder)
        runner = self._fork(is_fresh=True) if request["fresh"] else self._warm_child()
        runner.runs += 1
        self.progress[:3] = b"{}\n"
        with contextlib.suppress(ConnectionError):  # How it died is found out next.
            runner.connection.send(request)
        reply = self._await(
            runner, time.monotonic() + request["timeout"], request["memory"], folder
        )
        has_exited = reply.pop("has_exited", True)
        if runner is not self.warm:
            processes.end_descendants(keep=self.warm.pid if self.warm else None)
            runner.connection.close()
        elif has_exited or runner.runs == _RUNS_PER_CHILD:
            self._retire_warm()
        return followed.gather(reply, folder) if folder else reply

    def _warm_child(self) -> _Child:
        # A child sends nothing between runs, so a readable pipe means that it has died.
        if self.warm and self.warm.connection.poll():
            self._retire_warm()
        self.warm = self.warm or self._fork(is_fresh=False)
        return self.warm

    def _await(self, runner: _Child, deadline: float, gibibytes: float, folder: str) -> Record:
        connection, reported, idle_reports = runner.connection, time.monotonic(), 0
        while time.monotonic() < deadline:
            if folder and time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                latest = [self._last_event(), *followed.answers(folder)]
                site: Record = next((each["site"] for each in latest if "site" in each), {})
                self.send({"status": "progress", "site": site})
                is_idle = (
                    followed.have_all_callers_ended(folder) and not processes.descendants_are_busy()
                )
                idle_reports = idle_reports + 1 if is_idle else 0
                if idle_reports == _REPORTS_BEFORE_ENDING:
                    os.kill(runner.pid, followed.END_EARLY)
            ready = wait([connection, self.driver.fileno()], timeout=0.2)
            if self.driver.fileno() in ready:  # During a run, that can only be end of file.
                sys.exit()
            if ready:
                with contextlib.suppress(EOFError, ConnectionError):
                    return dict(connection.recv())
            # A process that the child has started may hold the connection open after its death.
            pid, status = os.waitpid(runner.pid, 0 if ready else os.WNOHANG)
            if pid and not ready and connection.poll():
                with contextlib.suppress(EOFError):
                    return dict(connection.recv())
            if pid:
                code = os.waitstatus_to_exitcode(status)
                how = signal.Signals(-code).name if code < 0 else f"exit status {code}"
                ending = "killed" if -code in (signal.SIGKILL, signal.SIGTERM) else "crashed"
                return {"status": ending, "how": how, "exit_status": code, **self._last_event()}
            if processes.own_bytes(runner.pid) > gibibytes * 2**30:
                how = f"it uses more than {gibibytes:.3g} GiB of memory; see --memory"
                return {"status": "failed", "how": how}
        return {"status": "hung", "is_busy": processes.descendants_are_busy(), **self._last_event()}

    def _last_event(self) -> Record:
        # The child may be writing just now.
        with contextlib.suppress(ValueError):
            return dict(json.loads(self.progress[: self.progress.find(b"\n", 0)]))
        return {}

    def _fork(self, is_fresh: bool) -> _Child:
        ours, theirs = multiprocessing.Pipe()
        pid = os.fork()
        if pid == 0:
            try:
                ours.close()
                self.driver.close()
                if self.warm:
                    self.warm.connection.close()
                os.setsid()
                processes.die_with_parent()
                standard_streams.take_over()
                self.allow_cuda()
                # Inductor's compile pool asks for the GPU, and then forks its own workers.
                if cuda_driver.is_installed() and "TORCHINDUCTOR_COMPILE_THREADS" not in os.environ:
                    compat.config_of("_inductor").compile_threads = 1
                if not is_fresh:
                    # Generated programs are tiny, and each core has a worker of its own.
                    torch.set_num_threads(1)
                    compat.config_of("_inductor").compile_threads = 1
                    gc.disable()
                    shortcuts.take_for_fuzzing()
                child.Child(theirs, self.progress).serve(is_fresh)
            except BaseException as error:
                theirs.send(dispatch.failed(error))
            finally:
                os._exit(1)
        theirs.close()
        return _Child(pid, ours)

    def _retire_warm(self) -> None:
        if self.warm:
            processes.end_descendants()
            self.warm.connection.close()
            self.warm = None


@contextlib.contextmanager
def _frozen_in_gc() -> Iterator[None]:
    """Objects made inside are long-lived, so they are frozen and no collection scans them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _warm_up() -> None:
    """Dynamo fills its tables on first use. This starts no thread, so forks stay safe."""

    def branch(x: Any) -> Any:
        return x + 1 if x.sum() > 0 else x

    # If this fails, the self-test says why.
    with _frozen_in_gc(), contextlib.suppress(Exception):
        # Where there is a GPU, Dynamo starts CUDA for any frame, to save its random state.
        if not cuda_driver.is_installed():
            torch.compile(branch, backend="eager")(torch.ones(2, device="cpu"))
            compat.forget_compiled_code()
