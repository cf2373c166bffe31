"""Finds and ends everything that a child has started."""

import contextlib
import ctypes
import os
import signal
import time
from pathlib import Path

_SET_PARENT_DEATH_SIGNAL = 1
_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Descendants that leave their process group then still come back to this process."""
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def end_descendants(keep: int | None = None) -> None:
    """Kills all descendants, except for the child `keep` and its own."""
    unfinished: set[bytes] = set()
    while True:
        found = _descendants(keep)
        # Unlike a walk through /proc, waiting cannot miss a process that keeps forking.
        if not found and (keep or not _has_children()):
            break
        unfinished.update(filter(None, map(_compilers_output, found)))
        for pid in found:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.001)
        for pid in found:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, os.WNOHANG)
    # Inductor would load a half-written file from its cache, so remove those of killed compilers.
    for file in unfinished:
        with contextlib.suppress(OSError):
            os.unlink(file)


def _compilers_output(pid: int) -> bytes | None:
    with contextlib.suppress(OSError, ValueError, LookupError):
        words = Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")
        file = words[words.index(b"-o") + 1]
        # Its precompiled headers are in the default cache, wherever the kernels are.
        cache = os.path.abspath(os.environ["TORCHINDUCTOR_CACHE_DIR"])
        is_cached = file.startswith(os.fsencode(cache)) or b"/torchinductor_" in file
        if is_cached and file.endswith((b".so", b".o", b".gch", b".pch")):
            return file
    return None


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def own_bytes(pid: int) -> int:
    """The memory that it holds, without mapped files."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/statm") as pages:
        _, resident, of_files, *_ = map(int, pages.read().split())
        return (resident - of_files) * os.sysconf("SC_PAGE_SIZE")
    return 0


def descendants_are_busy() -> bool:
    before = _descendants()
    time.sleep(0.5)
    ticks = sum(used - before.get(pid, 0) for pid, used in _descendants().items())
    return ticks > os.sysconf("SC_CLK_TCK") / 20


def _descendants(keep: int | None = None) -> dict[int, int]:
    """The CPU time of each descendant in clock ticks, by pid."""
    children: dict[int, list[tuple[int, int]]] = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{name}/stat", "rb") as stat:
            fields = stat.read().rpartition(b")")[2].split()
            if fields:
                used = int(fields[11]) + int(fields[12])
                children.setdefault(int(fields[1]), []).append((int(name), used))
    found: dict[int, int] = {}
    pending = [os.getpid()]
    while pending:
        for pid, used in children.get(pending.pop(), []):
            if pid != keep:
                found[pid] = used
                pending.append(pid)
    return found
