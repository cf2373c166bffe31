"""Tells the user's code from libraries, whose globals and branches are their own affair."""

import functools
import os
import sysconfig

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
    return not path or path.startswith(_LIBRARIES) or "-packages" + os.sep in path
