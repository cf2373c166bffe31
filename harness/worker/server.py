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
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from typing import Any, TextIO

import torch

from branchsmith.backends import compat, registry
from branchsmith.worker import child, extension, processes

Record = dict[str, Any]

# Dynamo never gives all of its memory back.
_RUNS_PER_CHILD = 2000


class Server:
    def __init__(self, driver: TextIO) -> None:
        self.driver = driver
        self.progress = mmap.mmap(-1, 1 << 16)
        self.connection: Connection | None = None
        self.pid = 0
        self.runs = 0

    def serve(self, send: Callable[[Record], None]) -> None:
        processes.adopt_orphans()
        compat.skip_what_only_costs_time()
        _warm_up()
        try:
            for line in self.driver:
                request = json.loads(line)
                send(self._prepare(request) if request["role"] == "prepare" else self._run(request))
        finally:
            processes.end_descendants()

    def _prepare(self, request: Record) -> Record:
        self._retire()
        facts = {"torch": torch.__version__, "python": sys.version.split()[0]}
        if name := request["backend"]:
            facts |= registry.warm_up(name, str(extension.cache_folder()))
        gc.freeze()
        return {"status": "done", "facts": [{"name": k, "value": v} for k, v in facts.items()]}

    def _run(self, request: Record) -> Record:
        if request["fresh"] or self.runs == _RUNS_PER_CHILD:
            self._retire()
        connection = self.connection = self.connection or self._fork(request["fresh"])
        self.runs += 1
        self.progress[:3] = b"{}\n"
        os.ftruncate(sys.stderr.fileno(), 0)
        connection.send(request)
        reply = self._await(connection, time.monotonic() + request["timeout"])
        if reply.pop("is_spent", True):
            self._retire()
        return reply

    def _await(self, connection: Connection, deadline: float) -> Record:
        while time.monotonic() < deadline:
            ready = wait([connection, self.driver.fileno()], timeout=0.2)
            if self.driver.fileno() in ready:  # It sends nothing during a run, so it has gone.
                sys.exit()
            if ready:
                with contextlib.suppress(EOFError, ConnectionError):
                    return dict(connection.recv())
            # A process that the child has started may hold the connection open after its death.
            pid, status = os.waitpid(self.pid, 0 if ready else os.WNOHANG)
            if pid and not ready and connection.poll():
                with contextlib.suppress(EOFError):
                    return dict(connection.recv())
            if pid:
                code = os.waitstatus_to_exitcode(status)
                how = signal.Signals(-code).name if code < 0 else f"exit status {code}"
                return {"status": "crashed", "how": how, **self._last_event()}
        return {"status": "hung", "is_busy": processes.descendants_are_busy(), **self._last_event()}

    def _last_event(self) -> Record:
        self.progress.seek(0)
        return dict(json.loads(self.progress.readline()))

    def _fork(self, is_fresh: bool) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        self.pid, self.runs = os.fork(), 0
        if self.pid == 0:
            try:
                ours.close()
                self.driver.close()
                os.setsid()
                processes.die_with_parent()
                if not is_fresh:
                    # Generated programs are tiny, and each core has a worker of its own.
                    torch.set_num_threads(1)
                    gc.disable()
                child.serve(theirs, self.progress)
            except BaseException:
                traceback.print_exc()
            os._exit(1)
        theirs.close()
        return ours

    def _retire(self) -> None:
        if self.connection is not None:
            processes.end_descendants()
            self.connection.close()
            self.connection = None


def _warm_up() -> None:
    """Dynamo fills its tables on first use. This starts no thread, so forks stay safe."""

    def branch(x: Any) -> Any:
        return x + 1 if x.sum() > 0 else x

    torch.compile(branch, backend="eager")(torch.ones(2, device="cpu"))
    compat.forget_compiled_code()
    gc.collect()
    gc.freeze()
