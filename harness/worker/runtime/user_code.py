"""Tells the user's code from libraries, whose globals and branches are their own affair."""

import functools
import os
import sysconfig
from pathlib import Path

from branchsmith.backends.torch_hooks import compat

_LIBRARIES = ("<", sysconfig.get_path("stdlib") + os.sep, compat.TORCH_FOLDER, *compat.OWN_FOLDERS)
_scripts: set[str] = set()


def add_script(path: str) -> None:
    """A script is the user's wherever it lies."""
    _scripts.add(path)


def is_user_file(path: str) -> bool:
    return path in _scripts or not _is_library(path)


@functools.cache
def _is_library(path: str) -> bool:
    if not path or path.startswith(_LIBRARIES) or "-packages" + os.sep in path:
        return True
    file = Path(os.path.abspath(path))
    return any(str(file.relative_to(folder)) in _installed_in(folder) for folder in file.parents)


@functools.cache
def _installed_in(folder: Path) -> set[str]:
    """The files that an installer has put there. An editable install lists none of its source."""
    return {
        line.partition(",")[0]
        for record in folder.glob("*.dist-info/RECORD")
        for line in record.read_text("utf-8", "replace").splitlines()
    }
