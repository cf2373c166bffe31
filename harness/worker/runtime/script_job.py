"""The course of every job that runs a script under a session."""

import contextlib
import linecache
import os
import signal
from collections.abc import Callable

from branchsmith.backends.frontends import compile as interception
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker.runtime import notebook, processes, rules, script
from branchsmith.worker.runtime.child_jobs import follow_children, prepare_children
from branchsmith.worker.runtime.job_steps import (
    Host,
    Reply,
    Request,
    Stopped,
    begin_session,
    complete,
    intercept,
    make_repeatable,
)
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.standalone import children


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
    intercept(run)
    session = begin_session(start, request, reply, host)
    rules.switch_on(session)
    make_repeatable(session, seed=0)
    follows_children = run.fresh and bool(getattr(request, "trace", ""))
    if follows_children:
        prepare_children(start, request, type(reply))
        follow_children(start, request, session)
    if follows_children and run.max_calls:
        signal.signal(processes.END_EARLY, lambda *_: session.stop_waiting())
    process = os.getpid()
    error = script.run(run.script, run.module, run.arguments, run.home, run.ranks)
    if os.getpid() != process:
        os._exit(int(error is not None))
    if follows_children and error is None:
        children.wait_for_children()
    if follows_children and processes.has_had_last_call(run.folder):
        error = None
    if not isinstance(error, Stopped):
        with contextlib.suppress(Stopped):
            session.end(error)
    interception.settings.listener = None
    complete(session, None if isinstance(error, Stopped) else error)
    return reply


def _forget_sources() -> None:
    """A script's path is used again for the next one. torch's own files stay as they are."""
    for path in list(linecache.cache):
        if not path.startswith(compat.TORCH_FOLDER):
            del linecache.cache[path]
