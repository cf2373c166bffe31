"""A session that ends the script after the event under suspicion."""

import contextlib
from collections.abc import Iterator
from typing import Any

from branchsmith.worker.jobs.messages import Record, ScriptReply, SuspicionRequest
from branchsmith.worker.runtime.session import Session


class UpToEvent(Session):
    def __init__(self, request: SuspicionRequest, reply: ScriptReply) -> None:
        super().__init__(request.run, reply)
        self.suspicion = request.suspicion

    def during_event(self) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext()

    @contextlib.contextmanager
    def around(self, site: Record) -> Iterator[list[Record]]:
        if self.index != self.suspicion.event:
            yield []
            return
        try:
            with self.during_event():
                yield []
        finally:
            self.stop()
