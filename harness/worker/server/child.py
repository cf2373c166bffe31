"""A forked child: runs one job, or for a campaign one after another."""

import atexit
import gc
import json
import mmap
import os
from multiprocessing.connection import Connection
from typing import NoReturn

from branchsmith.backends import activity
from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.torch_hooks import compat, shortcuts
from branchsmith.worker.jobs.messages import Record
from branchsmith.worker.runtime import devices
from branchsmith.worker.server import dispatch, huge_pages
from branchsmith.worker.standalone import common

_RUNS_PER_FULL_COLLECTION = 128
_RUNS_PER_REMAPPING = 48
_RUNS_BEFORE_REMAPPING = 16  # A child that is replaced sooner would gain nothing.


class Child:
    def __init__(self, server: Connection, progress: mmap.mmap) -> None:
        self.server, self.progress = server, progress
        self.last_event: Record = {}

    def serve(self, is_fresh: bool) -> NoReturn:
        # Only the script's own handlers are run, such as those that remove its temporary files.
        atexit._clear()
        clean_state = None if is_fresh else _global_state()
        compiled_runs = 0
        while True:
            message = self.server.recv()
            self.last_event = {}
            devices.put_in_order(message["gpus"])
            try:
                answer = dispatch.run(message, self)
            except Exception as error:
                self.fail(error)
            is_gpu_broken = activity.current.is_out_of_memory or bool(common.gpu_fault())
            if is_fresh or is_gpu_broken or _global_state() != clean_state:
                self._leave(answer)
            self.server.send({**answer, "has_exited": False})
            # Some of torch's control flow compiles even in an eager run.
            if message["job"] == "compare" or compat.has_compiled():
                compat.forget_compiled_code()
                shortcuts.free_what_reset_keeps()
                compiled_runs += 1
                # What a cache still held at one collection is seen again only by a full one.
                gc.collect(0 if compiled_runs % _RUNS_PER_FULL_COLLECTION else 2)
                if compiled_runs % _RUNS_PER_REMAPPING == _RUNS_BEFORE_REMAPPING:
                    huge_pages.use()

    def report_progress(self, index: int, site: Record) -> None:
        """The server reads this if the child dies or hangs."""
        self.last_event = {"event": index, "site": site}
        self.progress.seek(0)
        self.progress.write(json.dumps(self.last_event).encode() + b"\n")

    def leave_with(self, reply: object) -> NoReturn:
        self._leave(dispatch.done(reply))

    def crash(self, how: str) -> NoReturn:
        self._leave({"status": "crashed", "how": how, "exit_status": 1, **self.last_event})

    def fail(self, error: Exception) -> NoReturn:
        self._leave(dispatch.failed(error))

    def _leave(self, answer: Record) -> NoReturn:
        interception.settings.listener = None
        atexit._run_exitfuncs()
        self.server.send(answer)
        os._exit(0)


def _global_state() -> tuple[dict[str, str], str, bool]:
    return common.torch_state(), compat.dispatch_keys(), compat.has_open_dual_level()
