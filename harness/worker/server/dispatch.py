"""From the driver's message to a job of jobs/ with its request, and from the reply back."""

import dataclasses
import functools
import importlib
import pkgutil
from typing import Any, get_type_hints

from branchsmith.backends import registry
from branchsmith.worker import jobs
from branchsmith.worker.jobs.messages import JobFailed, Record

# All are imported here, in the server, so that no child has to.
JOBS: dict[str, Any] = {
    found.name: importlib.import_module(f"{jobs.__name__}.{found.name}")
    for found in pkgutil.iter_modules(jobs.__path__)
}
_hints_of = functools.cache(get_type_hints)


def run(message: Record, host: object) -> Record:
    job = JOBS[message["job"]].run
    return done(job(_decode(job.__annotations__["request"], message["request"]), host))


def done(reply: object) -> Record:
    return {"status": "done", "replies": [reply]}


def failed(error: BaseException) -> Record:
    is_for_user = isinstance(error, JobFailed | registry.UnknownBackend)
    how = f"{error}" if is_for_user else f"{type(error).__name__}: {error}"
    return {"status": "failed", "how": how.partition("\n")[0]}


def _decode(kind: Any, value: Any) -> Any:
    if not dataclasses.is_dataclass(kind) or not isinstance(kind, type):
        return value
    return kind(**{name: _decode(_hints_of(kind)[name], field) for name, field in value.items()})
