"""The course of every job that runs a script under a session."""

import contextlib
import linecache
import os
import pickle
import random
import signal
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, Protocol, TypeVar

from branchsmith.backends import activity, registry
from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.frontends import export
from branchsmith.backends.steps import own_split
from branchsmith.backends.torch_hooks import compat, failures, lowering_ahead, patches, shortcuts
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import Record, ScriptReply, ScriptRequest, ScriptRun
from branchsmith.worker.runtime import notebook, package_cache, processes, rules, script, user_code
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.server import standard_streams
from branchsmith.worker.standalone import children, common
from branchsmith.worker.standalone.readings import Readings

_INHERITED: list[Session] = []  # by a fork; freeing one would write to its parent's files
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
    _forget_sources()
    if notebook.is_notebook(run.script):
        try:
            left_out = dict.fromkeys(notebook.as_script(run.script).left_out)
        except notebook.Unreadable as refusal:
            reply.obstacle = {"inconclusive": str(refusal)}
            return reply
        reply.notes += [f"not run: {', '.join(left_out)}"] if left_out else []
    _intercept(run)
    session = _begin(start, request, reply, host)
    rules.switch_on(session)
    _make_repeatable(session, seed=0)
    follows_children = run.fresh and bool(getattr(request, "trace", ""))
    if follows_children:
        _prepare_children(start, request, type(reply))
        _follow_children(start, request, session)
    if follows_children and run.max_calls:
        signal.signal(processes.END_EARLY, lambda *_: session.is_in_event() or session.end_early())
    process = os.getpid()
    error = script.run(run.script, run.module, run.arguments, run.home, run.ranks)
    if os.getpid() != process:
        os._exit(int(error is not None))
    if follows_children and error is None:
        children.wait_for_children()
    if follows_children and processes.has_had_last_call(run.folder):
        error = None
    if not isinstance(error, _Stopped):
        with contextlib.suppress(_Stopped):
            session.end(error)
    interception.settings.listener = None
    _complete(session, None if isinstance(error, _Stopped) else error)
    return reply


def _intercept(run: ScriptRun) -> None:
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


def _begin(
    start: Callable[[Request, Reply], Session], request: Request, reply: Reply, host: Host
) -> Session:
    activity.start()
    activity.current.contract = request.run.pipeline["contract"]
    interception.settings.listener = session = start(request, reply)

    def stop() -> NoReturn:
        if request.run.fresh:
            _complete(session, None)
            host.leave_with(reply)
        raise _Stopped

    def note_unobserved(what: str) -> None:
        reply.unobserved = list(dict.fromkeys([*reply.unobserved, what]))

    session.stop, session.fail, session.crash = stop, host.fail, host.crash
    session.report_progress = host.report_progress
    interception.settings.note_unobserved = note_unobserved
    return session


def _make_repeatable(session: Session, seed: int) -> None:
    run, reply = session.run, session.reply
    common.seed_everything(seed, cpu_and_cuda_only=not run.fresh)
    if run.replays:
        readings = Readings(run.replays, run.logs, user_code.is_user_file)
        readings.on_backends_entropy = lambda: setattr(reply, "backend_takes_entropy", True)
        readings.install()


def _prepare_children(start: Any, request: ScriptRequest, kind_of_reply: type) -> None:
    folder = processes.folder_of(request.run.folder)
    folder.mkdir()
    (folder / "job").write_bytes(pickle.dumps((start, request, kind_of_reply)))
    main = Path(__file__).parents[1] / "main.py"
    arguments = (_native.__file__, str(folder / "job"))
    entry = f"import runpy; runpy.run_path({str(main)!r})['join']{arguments!r}"
    children.prepare_children(str(folder), entry)


def _follow_children(start: Any, request: ScriptRequest, parent: Session) -> None:
    def begin() -> Session:
        nonlocal parent
        older, parent = parent, _begin_in_child(start, request, type(parent.reply))
        # The rules' switches have come with the fork.
        parent.on_event[:0], parent.runs_eagerly = older.on_event, older.runs_eagerly
        return parent

    def on_fork() -> None:
        random.seed(0)  # Python has just seeded it from the system.
        interception.settings.listener = _UntilFirstEvent(parent, begin)
        interception.settings.note_unobserved = lambda what: begin().reply.unobserved.append(what)

    folder = str(processes.folder_of(request.run.folder))
    children.follow_children(folder, lambda: parent.is_in_event(), on_fork)


class _UntilFirstEvent:
    """Most forks, such as a data loader's, have none, and need no session."""

    def __init__(self, parent: Session, begin: Callable[[], Session]) -> None:
        self.parent, self.begin = parent, begin
        _INHERITED.append(parent)

    def call(self, *arguments: Any) -> Any:
        return self.begin().call(*arguments)

    def backward(self, run: Callable[[], Any]) -> Any:
        return self.begin().backward(run)

    def instead_of_internal(self, function: Any) -> Any:
        return self.parent.instead_of_internal(function)


def _begin_in_child(start: Any, request: ScriptRequest, kind_of_reply: type) -> Session:
    name = children.claim_name(str(processes.folder_of(request.run.folder)))
    host = processes.ChildHost(request.run.folder, name)
    session = _begin(start, processes.for_process(request, name), kind_of_reply(), host)
    session.process = name
    session.on_last_call = lambda: processes.note_last_call(request.run.folder)

    def note_pool(index: int) -> None:
        # A pool's tasks come in another order each time, as do the calls of threads.
        if index == 0 and children.shares_work_by_chance():
            session.threads.update((0, 1))

    def finish(error: BaseException | None) -> None:
        error = None if processes.has_had_last_call(request.run.folder) else error
        if not session.is_in_event():
            session.end(error)
        interception.settings.listener = None
        _complete(session, error)
        host.reply_with(session.reply)

    session.on_event.append(note_pool)
    children.at_end_of_child(finish)
    return session


def join(job: str) -> None:
    """For a process that the script has started, and that has just imported torch."""
    start, request, kind_of_reply = pickle.loads(Path(job).read_bytes())
    shortcuts.take_for_every_run()
    _intercept(request.run)
    session = _begin_in_child(start, request, kind_of_reply)
    rules.switch_on(session)
    _make_repeatable(session, children.seed_of(session.process))
    _follow_children(start, request, session)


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
