"""Gives each run the same input, and drops what it prints."""

import io
import os
import stat
import sys
from typing import Any


class _NoInput(io.FileIO):
    was_read = False

    def readinto(self, buffer: Any) -> int:
        _NoInput.was_read = True
        return 0

    def readall(self) -> bytes:
        _NoInput.was_read = True
        return b""


def take_over() -> None:
    """For a new child. A file on the driver's stdin is read from its start."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    if stat.S_ISREG(os.fstat(0).st_mode):
        with open("/proc/self/fd/0", "rb") as again:
            os.dup2(again.fileno(), 0)
    else:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput(0, closefd=False)), "utf-8")


def lacked_input() -> bool:
    return _NoInput.was_read
