"""Counts the operators that each compiled function runs outside graphs."""

import collections
import contextlib
from collections.abc import Iterator

from branchsmith.worker import _native
from branchsmith.worker.jobs.messages import FunctionTotals, Record, ScriptReply, ScriptRun
from branchsmith.worker.runtime.session import Session
from branchsmith.worker.runtime.user_code import is_user_file


class CountingSession(Session):
    def __init__(
        self,
        run: ScriptRun,
        reply: ScriptReply,
        observer: _native.Observer | None,
        counts: bool,
        reads: bool = False,
    ) -> None:
        """With `reads`, it also notes the values on which the script branches."""
        super().__init__(run, reply, observer)
        self.operators = _native.OperatorWatch(is_user_file, reads)
        self.watches = reads or counts
        self.totals: dict[str, collections.Counter[str]] = {}

    @contextlib.contextmanager
    def watching(self, site: Record) -> Iterator[list[Record]]:
        counts: list[Record] = []
        if site["kind"] != "call" or not self.watches:
            yield counts
            return
        self.operators.start()
        try:
            yield counts
        finally:
            counts += self.operators.stop()
            totals = self.totals.setdefault(site["name"], collections.Counter())
            totals.update(calls=1, operations_outside_graphs=self.operators.outside_graphs())

    def function_totals(self) -> list[FunctionTotals]:
        return [{"name": name, **totals} for name, totals in self.totals.items()]
