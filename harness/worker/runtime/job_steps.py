"""How a process that runs a script is set up for a job, and completes its reply."""

import traceback
from collections.abc import Callable
from typing import NoReturn, Protocol, TypeVar

from branchsmith.backends import activity, registry
from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.frontends import export
from branchsmith.backends.steps import own_split
from branchsmith.backends.torch_hooks import compat, failures, lowering_ahead, patches
from branchsmith.worker.jobs.messages import Record, ScriptReply, ScriptRequest, ScriptRun
from branchsmith.worker.runtime import devices, package_cache, user_code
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


class Stopped(BaseException):
    """Unwinds a generated program once the comparison has seen enough."""


def intercept(run: ScriptRun) -> None:
    user_code.add_script(run.script)
    patches.use(run.patches)
    own_split.watch()
    if lowering_ahead.current:
        lowering_ahead.current.program = run.dense_name and run.dense_name + patches.tag()
    if run.pipeline["text"]:
        registry.resolve(run.pipeline)
    interception.install(*compat.OWN_FOLDERS)
    export.install_export()
    settings = interception.settings
    settings.pipeline = run.pipeline["text"]
    settings.build = lambda own: registry.resolve(run.pipeline, own)
    settings.build_package = package_cache.for_run(run)
    common.compiled_nodes.clear()


def begin_session(
    start: Callable[[Request, Reply], Session], request: Request, reply: Reply, host: Host
) -> Session:
    activity.start()
    activity.current.contract = request.run.pipeline["contract"]
    interception.settings.listener = session = start(request, reply)

    def stop() -> NoReturn:
        if request.run.fresh:
            complete(session, None)
            host.leave_with(reply)
        raise Stopped

    def note_unobserved(what: str) -> None:
        reply.unobserved = list(dict.fromkeys([*reply.unobserved, what]))

    session.stop, session.fail, session.crash = stop, host.fail, host.crash
    session.report_progress = host.report_progress
    interception.settings.note_unobserved = note_unobserved
    return session


def make_repeatable(session: Session, seed: int) -> None:
    run, reply = session.run, session.reply
    common.seed_everything(seed, cpu_and_cuda_only=not run.fresh)
    if run.replays:
        readings = Readings(run.replays, run.logs, user_code.is_user_file)
        readings.on_backends_entropy = lambda: setattr(reply, "backend_takes_entropy", True)
        readings.install()


def complete(session: Session, error: BaseException | None) -> None:
    reply, done = session.reply, activity.current
    if error is not None:
        devices.note(error)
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
