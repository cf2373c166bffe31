"""A process above the server that only waits, and so can always clear up after it."""

import os
import select
import shutil
import signal
from pathlib import Path

from branchsmith.worker.server import processes

_MILLISECONDS_BETWEEN_LOOKS = 100


def fork_server(driver: int, scratch: Path) -> None:
    """Returns only in the child. The parent cleans up once the child or the driver has gone."""
    server = os.fork()
    if server == 0:
        return
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: os.kill(server, signal.SIGKILL))
    watch = select.poll()
    watch.register(driver, select.POLLRDHUP)
    while not watch.poll(_MILLISECONDS_BETWEEN_LOOKS) and not os.waitpid(server, os.WNOHANG)[0]:
        pass
    processes.end_descendants()
    # A driver that is alive closes only its own direction, and removes its files by itself.
    if any(events & select.POLLHUP for _, events in watch.poll(0)):
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)
