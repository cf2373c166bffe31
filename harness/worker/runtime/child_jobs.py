"""The course of a job in the processes that its script starts."""

import os
import pickle
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.torch_hooks import shortcuts
from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import ScriptRequest
from branchsmith.worker.runtime import processes, rules
from branchsmith.worker.runtime.job_steps import begin_session, complete, intercept, make_repeatable
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.standalone import children

_INHERITED: list[Session] = []  # by a fork; freeing one would write to its parent's files


def prepare_children(start: Any, request: ScriptRequest, kind_of_reply: type) -> None:
    folder = processes.folder_of(request.run.folder)
    folder.mkdir()
    (folder / "job").write_bytes(pickle.dumps((start, request, kind_of_reply)))
    main = Path(__file__).parents[1] / "main.py"
    arguments = (_native.__file__, str(folder / "job"))
    entry = f"import runpy; runpy.run_path({str(main)!r})['join']{arguments!r}"
    os.environ.update(children.prepare_children(str(folder), entry))


def follow_children(start: Any, request: ScriptRequest, parent: Session) -> None:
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

    def on_escape(what: str) -> None:
        interception.settings.note_unobserved(what)

    folder = str(processes.folder_of(request.run.folder))
    children.follow_children(folder, lambda: parent.is_in_event(), on_fork, on_escape)
    children.watch_for_failures(
        lambda: isinstance(interception.settings.listener, _UntilFirstEvent) and begin()
    )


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
    session = begin_session(start, processes.for_process(request, name), kind_of_reply(), host)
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
        complete(session, error)
        host.reply_with(session.reply)

    session.on_event.append(note_pool)
    children.at_end_of_child(finish)
    return session


def join(job: str) -> None:
    """For a process that the script has started, and that has just imported torch."""
    start, request, kind_of_reply = pickle.loads(Path(job).read_bytes())
    shortcuts.take_for_every_run()
    intercept(request.run)
    session = _begin_in_child(start, request, kind_of_reply)
    rules.switch_on(session)
    make_repeatable(session, children.seed_of(session.process))
    follow_children(start, request, session)
