"""The files by which the other processes of a run take part in it.

Each has a trace of its own, and leaves its answer in the run's folder for the server to gather.
"""

import copy
import json
import os
import shutil
import signal
from pathlib import Path
from typing import Any, NoReturn

from branchsmith.worker.jobs.messages import Record
from branchsmith.worker.standalone.children import seed_of

# The fields of a request, and of its run, that name a file of one process.
_OWN_FILES = ("trace", "candidates", "output", "nudged_files", "replays", "logs")
_exit = os._exit
# Sent to a first process that waits for children which --max-calls has ended.
END_EARLY = signal.SIGRTMAX


def folder_of(worker: str) -> Path:
    return Path(worker, "processes")


def clear(worker: str) -> None:
    shutil.rmtree(folder_of(worker), ignore_errors=True)


def note_last_call(worker: str) -> None:
    """A process has reached --max-calls. Others may now fail for want of it, or wait for ever."""
    (folder_of(worker) / "last call").touch()


def has_had_last_call(worker: str) -> bool:
    return (folder_of(worker) / "last call").exists()


def have_all_callers_ended(worker: str) -> bool:
    return has_had_last_call(worker) and all("reply" in answer for answer in answers(worker))


def for_process(request: Any, name: str) -> Any:
    def own(path: Any) -> Any:
        return (
            list(map(own, path)) if isinstance(path, list) else path and f"{path}.{seed_of(name)}"
        )

    request = copy.deepcopy(request)
    for fields in (vars(request), vars(request.run)):
        fields.update({key: own(fields[key]) for key in _OWN_FILES if key in fields})
    return request


class ChildHost:
    """Until the process ends in order, its answer is that it has crashed at its latest event."""

    def __init__(self, worker: str, name: str) -> None:
        self.name, self.file = name, folder_of(worker) / f"{seed_of(name):08x}.answer"
        self.last_event: Record = {}

    def report_progress(self, index: int, site: Record) -> None:
        self.last_event = {"event": index, "site": site}
        if site["call"]:
            self._answer(status="crashed", how="the loss of a child process", **self.last_event)

    def reply_with(self, reply: Any) -> None:
        if reply.calls or reply.unobserved or reply.raised.get("type"):
            self._answer(status="done", reply=reply)

    def leave_with(self, reply: object) -> NoReturn:
        self.reply_with(reply)
        _exit(0)

    def crash(self, how: str) -> NoReturn:
        self._answer(status="crashed", how=how, **self.last_event)
        _exit(1)

    def fail(self, error: Exception) -> NoReturn:
        self._answer(status="failed", how=f"{type(error).__name__} in {self.name}: {error}")
        _exit(1)

    def _answer(self, **answer: object) -> None:
        draft = self.file.with_suffix(".draft")
        draft.write_text(json.dumps({"name": self.name, **answer}, default=vars))
        draft.replace(self.file)


def answers(worker: str) -> list[Record]:
    found = [json.loads(file.read_bytes()) for file in folder_of(worker).glob("*.answer")]
    return sorted(found, key=lambda answer: answer["name"])


def gather(first: Record, worker: str) -> Record:
    """Adds the other processes' answers to the first one's. One that is not done ends the run."""
    others = answers(worker)
    if not others:
        return first
    replies = [*first.get("replies", [{}]), *(x["reply"] for x in others if "reply" in x)]
    unfinished = [answer for answer in others if "reply" not in answer]
    ending = min(unfinished, key=lambda answer: answer.get("event", -1), default={})
    if first["status"] != "done":
        ending = ending | first
    return first | ending | {"replies": replies}
