"""The course of every job that runs a script under a session."""

import contextlib
import linecache
import os
import traceback
from collections.abc import Callable
from typing import NoReturn, Protocol, TypeVar

from branchsmith.backends import activity, registry
from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.steps import own_split
from branchsmith.backends.torch_hooks import compat, failures, lowering_ahead
from branchsmith.worker.jobs.messages import Record, ScriptReply, ScriptRequest
from branchsmith.worker.runtime import notebook, rules, script, user_code
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.server import standard_streams
from branchsmith.worker.standalone import common
from branchsmith.worker.standalone.readings import Readings

Request = TypeVar("Request", bound=ScriptRequest)
Reply = TypeVar("Reply", bound=ScriptReply)


class Host(Protocol):
    """The process that a job runs in. It exits directly, as a script may catch any exception."""

    def report_progress(self, index: int, site: Record) -> None: ...

    def leave_with(self, reply: object) -> NoReturn: ...

    def crash(self, how: str) -> NoReturn: ...

    def fail(self, error: Exception) -> NoReturn: ...


class _Stopped(BaseException):
    """Unwinds a generated program once the comparison has seen enough."""


def run_script(
    start: Callable[[Request, Reply], Session], request: Request, reply: Reply, host: Host
) -> Reply:
    run = request.run
    user_code.add_script(run.script)
    _forget_sources()
    if notebook.is_notebook(run.script):
        try:
            left_out = dict.fromkeys(notebook.as_script(run.script).left_out)
        except notebook.Unreadable as refusal:
            reply.obstacle = {"inconclusive": str(refusal)}
            return reply
        reply.notes += [f"not run: {', '.join(left_out)}"] if left_out else []
    own_split.watch()
    if lowering_ahead.current:
        lowering_ahead.current.program = run.dense_name
    if run.pipeline["text"]:
        registry.resolve(run.pipeline)
    interception.install(*compat.OWN_FOLDERS)
    activity.start()
    activity.current.contract = run.pipeline["contract"]
    settings = interception.settings
    settings.pipeline = run.pipeline["text"]
    settings.build = lambda own: registry.resolve(run.pipeline, own)
    settings.listener = session = start(request, reply)
    rules.switch_on(session)

    def stop() -> NoReturn:
        if run.fresh:
            _complete(session, None)
            host.leave_with(reply)
        raise _Stopped

    session.stop, session.fail, session.crash = stop, host.fail, host.crash
    session.report_progress = host.report_progress
    common.compiled_nodes.clear()
    common.seed_everything(cpu_and_cuda_only=not run.fresh)
    if run.replays:
        readings = Readings(run.replays, run.logs, user_code.is_user_file)
        readings.on_backends_entropy = lambda: setattr(reply, "backend_takes_entropy", True)
        readings.install()
    process = os.getpid()
    error = script.run(run.script, run.module, run.arguments, run.home)
    if os.getpid() != process:
        os._exit(int(error is not None))
    if not isinstance(error, _Stopped):
        with contextlib.suppress(_Stopped):
            session.end(error)
    settings.listener = None
    _complete(session, None if isinstance(error, _Stopped) else error)
    return reply


def _forget_sources() -> None:
    """A script's path is used again for the next one. torch's own files stay as they are."""
    for path in list(linecache.cache):
        if not path.startswith(compat.TORCH_FOLDER):
            del linecache.cache[path]


def _complete(session: Session, error: BaseException | None) -> None:
    reply, done = session.reply, activity.current
    reply.raised, reply.lacked_input = failures.describe(error), standard_streams.lacked_input()
    for frame in traceback.extract_tb(error.__traceback__) if error else []:
        if user_code.is_user_file(frame.filename):
            reply.error_site = {"file": frame.filename, "line": frame.lineno or 0}
    if isinstance(error, SyntaxError) and error.filename == session.run.script:
        reply.error_site = {"file": error.filename, "line": error.lineno or 0}
    reply.obstacle = {"inconclusive": done.obstacle}
    if done.declined is not None:
        reply.obstacle |= {"halt": "declined", "declined": done.declined}
    reply.backend_work = {
        "submodules": done.submodules,
        "cuts": done.cuts,
        "idle_runs": int(done.withheld and not done.handed_over),
        "triton_kernels": len(done.kernels),
        "cubins": len(done.cubins),
        "offered": sorted(done.offered),
    }
    session.finish()
