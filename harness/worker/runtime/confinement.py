"""Keeps a reduced script from touching files and commands that the original left alone.

`rmtree(root + "/tmp")` is one edit away from `rmtree(root)`. Only torch.save and what goes through
Python's audit events is seen.
"""

import os
import sys
import tempfile
from typing import Any

import torch

from branchsmith.backends.torch_hooks import hooks

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT
# Audit events that change files, with the positions of their path arguments.
_CHANGES = {
    "open": (0,),
    "os.chmod": (0,),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.truncate": (0,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
    "torch.save": (0,),
}
# Audit events that reach outside the process, with the position of the command or address.
_COMMANDS = {
    "os.system": 0,
    "os.exec": 1,
    "os.posix_spawn": 1,
    "subprocess.Popen": 1,
    "socket.connect": 1,
    "socket.sendto": 1,
}


def confine(permitted: list[str] | None) -> dict[str, str]:
    """Exits at any action not `permitted`, unless that is None. The result collects the actions."""
    actions: dict[str, str] = {}
    temporary = os.path.join(os.path.realpath(tempfile.gettempdir()), "")
    # torch makes its cache folder even for a run that compiles nothing.
    harmless = (os.devnull, os.environ.get("TORCHINDUCTOR_CACHE_DIR") or os.devnull)
    made = [os.path.join(os.path.realpath(path), "") for path in harmless]

    def is_scratch(path: str) -> bool:
        """Temporary files have other names in every run."""
        if path.startswith(temporary) and not os.path.lexists(path):
            made.append(os.path.join(path, ""))
        return os.path.join(path, "").startswith(tuple(made))

    def act(action: str, path: str = "") -> None:
        if permitted is not None and action not in permitted:
            os._exit(1)
        actions[action] = path

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _COMMANDS:
            act(f"run {arguments[_COMMANDS[event]]!a}")
        elif event in _CHANGES and (event != "open" or arguments[2] & _WRITES):
            for index in _CHANGES[event]:
                if isinstance(arguments[index], str | bytes | os.PathLike):
                    path = os.path.realpath(os.fsdecode(arguments[index]))
                    if not is_scratch(path):
                        act(f"{event} {path!a}", path)

    def save(original: Any, value: Any, f: Any, *args: Any, **kwargs: Any) -> Any:
        sys.audit("torch.save", f)  # It opens its file in C++.
        return original(value, f, *args, **kwargs)

    hooks.patch(torch, "save", save)
    sys.dont_write_bytecode = True
    sys.addaudithook(audit)
    return actions
