"""What a forked child does with a request."""

import atexit
import gc
import json
import linecache
import mmap
import os
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from branchsmith.backends import activity
from branchsmith.backends.torch_hooks import compat
from branchsmith.backends.torch_hooks import documented
from branchsmith.backends.torch_hooks import failures
from branchsmith.backends.frontends import compile as interception
from branchsmith.backends import registry
from branchsmith.backends.torch_hooks import shortcuts
from branchsmith.worker.runtime import confinement
from branchsmith.worker.runtime import devices
from branchsmith.worker.jobs import graphs as exporting
from branchsmith.worker.server import huge_pages
from branchsmith.worker.jobs import locate as locating
from branchsmith.worker.runtime import notebook
from branchsmith.worker.jobs import compare as roles
from branchsmith.worker.runtime import script
from branchsmith.worker.jobs import self_test
from branchsmith.worker.server import standard_streams
from branchsmith.worker.jobs import time_calls as timing
from branchsmith.worker.runtime import user_code
from branchsmith.worker.standalone import common as shared
from branchsmith.worker.runtime.session import Record, Session

_SESSIONS: dict[str, Callable[[Record], Session]] = {
    "record": roles.Eager,
    "probe": roles.Probe,
    "search": roles.Search,
    "capture": roles.Captured,
    "compare": roles.Compare,
    "judge": roles.Judge,
    "digest": locating.Digest,
    "locate": locating.Locate,
    "blame": locating.Blame,
    "graphs": exporting.Graphs,
    "submodules": exporting.Submodules,
    "time": timing.Timed,
}
_RUNS_PER_FULL_COLLECTION = 128
_RUNS_PER_REMAPPING = 48
_RUNS_BEFORE_REMAPPING = 16  # Many a child is replaced sooner.


class _Stopped(BaseException):
    """Unwinds a generated program once the comparison has seen enough."""


def serve(server: Connection, progress: mmap.mmap, is_fresh: bool) -> NoReturn:
    # Only the script's own handlers are run, such as those that remove its temporary files.
    atexit._clear()
    clean_state = None if is_fresh else _global_state()
    compiled_runs = 0
    while True:
        request = server.recv()
        reply = _Run(request, server, progress).finish()
        is_unsound = "memory" in activity.current.obstacle or bool(shared.gpu_fault())
        reply["is_spent"] = is_fresh or is_unsound or _global_state() != clean_state
        if reply["is_spent"]:
            _leave(server, reply)
        server.send(reply)
        # Some of torch's control flow compiles even in an eager run.
        if request["role"] == "compare" or compat.has_compiled():
            compat.forget_compiled_code()
            shortcuts.free_what_reset_keeps()
            compiled_runs += 1
            # What a cache still held at one collection is seen again only by a full one.
            gc.collect(0 if compiled_runs % _RUNS_PER_FULL_COLLECTION else 2)
            if compiled_runs % _RUNS_PER_REMAPPING == _RUNS_BEFORE_REMAPPING:
                huge_pages.use()


def _global_state() -> tuple[dict[str, str], str, bool]:
    return shared.torch_state(), compat.dispatch_keys(), compat.has_open_dual_level()


def _leave(server: Connection, reply: Record) -> NoReturn:
    interception.settings.listener = None
    atexit._run_exitfuncs()
    server.send({**reply, "is_spent": True})
    os._exit(0)


def _forget_sources() -> None:
    """A script's path is used again for the next one. torch's own files stay as they are."""
    for path in list(linecache.cache):
        if not path.startswith(compat.TORCH_FOLDER):
            del linecache.cache[path]


class _Run:
    def __init__(self, request: Record, server: Connection, progress: mmap.mmap) -> None:
        self.request = request
        self.server = server
        self.progress = progress
        self.session: Session | None = None
        self.actions: dict[str, str] = {}
        self.notes: list[str] = []
        self.last_event: Record = {}

    def finish(self) -> Record:
        try:
            return self._run()
        except Exception as error:
            self._fail(error)

    def _run(self) -> Record:
        request = self.request
        devices.put_in_order(request["visible_gpus"])
        arguments = (request["script"], request["module"], request["arguments"], request["home"])
        if request["role"] == "plain":
            return {"status": "done", "raised": failures.describe(script.run(*arguments))}
        if request["role"] == "resolve":
            registry.resolve(request["backend"])
            registry.try_out(request["backend"])
            digest = {"name": "backend_digest", "value": registry.digest_of(request["backend"])}
            return {"status": "done", "facts": [digest] if digest["value"] else []}
        if request["role"] == "devices":
            return devices.describe(request["device"])
        if request["role"] == "self-test":
            return self_test.run()
        user_code.add_script(request["script"])
        _forget_sources()
        if notebook.is_one(request["script"]):
            try:
                left_out = dict.fromkeys(notebook.as_script(request["script"]).left_out)
            except notebook.Unreadable as refusal:
                return {"status": "done", "obstacle": str(refusal)}
            self.notes = [f"not run: {', '.join(left_out)}"] if left_out else []
        for rule in request["rules"]:
            documented.switch_on(rule, user_code.is_user_file)
        if request["backend"]:
            registry.resolve(request["backend"])
        interception.install()
        activity.start()
        interception.settings.backend = request["backend"]
        interception.settings.listener = session = self.session = _SESSIONS[request["role"]](
            request
        )
        session.stop, session.fail, session.report_progress = self._stop, self._fail, self._report
        session.crash = self._crash
        shared.compiled_nodes.clear()
        shared.seed_everything(cpu_and_cuda_only=not request["fresh"])
        if request["confinement"] and request["role"] == "record":
            permitted = request["permitted"] if request["confinement"] == "enforce" else None
            self.actions = confinement.confine(permitted)
        process = os.getpid()
        error = script.run(*arguments)
        if os.getpid() != process:
            os._exit(int(error is not None))
        try:
            if not isinstance(error, _Stopped):
                session.end(error)
        except _Stopped:
            pass
        interception.settings.listener = None
        return self._reply(None if isinstance(error, _Stopped) else error)

    def _reply(self, error: BaseException | None) -> Record:
        assert self.session is not None
        reply: Record = {"status": "done", "raised": failures.describe(error)}
        frames = traceback.extract_tb(error.__traceback__) if error else []
        for frame in frames:
            if user_code.is_user_file(frame.filename):
                reply["site"] = {"file": frame.filename, "line": frame.lineno or 0}
        if isinstance(error, SyntaxError) and error.filename == self.request["script"]:
            reply["site"] = {"file": error.filename, "line": error.lineno or 0}
        reply |= {"actions": list(self.actions), "files": list(set(self.actions.values()))}
        reply |= {"notes": self.notes, "lacked_input": standard_streams.lacked_input()}
        done = activity.current
        reply["obstacle"] = done.obstacle
        reply["backend_work"] = {
            "submodules": done.submodules,
            "cuts": done.cuts,
            "idle_runs": int(done.withheld and not done.handed_over),
            "triton_kernels": len(done.kernels),
            "cubins": len(done.cubins),
        }
        return {**reply, **self.session.results()}

    def _report(self, index: int, site: Record) -> None:
        self.last_event = {"event": index, "site": site}
        self.progress.seek(0)
        self.progress.write(json.dumps(self.last_event).encode() + b"\n")

    def _crash(self, how: str) -> NoReturn:
        _leave(self.server, {"status": "crashed", "how": how, **self.last_event})

    def _stop(self) -> NoReturn:
        # A brought script may catch anything that is thrown at it.
        if self.request["fresh"]:
            _leave(self.server, self._reply(None))
        raise _Stopped

    def _fail(self, error: Any) -> NoReturn:
        kind = "" if isinstance(error, registry.UnknownBackend) else f"{type(error).__name__}: "
        _leave(self.server, {"status": "failed", "how": f"{kind}{error}".partition("\n")[0]})
