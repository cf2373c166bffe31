"""Folders that take long to make, and are kept from one command to the next."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_DIGEST_FILE = "digest"


@dataclass
class Cache:
    fallback: Path  # stands in for a cache that cannot be written, until the command ends
    announce: Callable[[str], None]

    def folder(self, kind: str, key: str, fill: Callable[[Path], None]) -> Path:
        """The cached folder for `key`. `fill` makes it if it is missing or has been altered."""
        name = f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
        kept = _home() / name
        if _is_intact(kept):
            return kept
        try:
            return _make(kept, fill)
        except OSError as error:
            notice = f"cannot keep {kept}: {error.strerror}; set BRANCHSMITH_CACHE to save time"

        def announce_and_fill(folder: Path) -> None:
            self.announce(notice)
            fill(folder)

        return _make(self.fallback / name, announce_and_fill)


def _home() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return Path(os.environ.get("BRANCHSMITH_CACHE") or default / "branchsmith").absolute()


def _make(folder: Path, fill: Callable[[Path], None]) -> Path:
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Unlike a lock file's existence, flock ends with the process that holds it.
    with open(folder.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_intact(folder):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / _DIGEST_FILE).write_bytes(_digest(folder))
    return folder


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / _DIGEST_FILE).read_bytes() == _digest(folder)
    except OSError:
        return False


def _digest(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file.name != _DIGEST_FILE:
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest().encode()
