"""The `branchsmith` command of an installed package."""

import os
import signal
import sys

from branchsmith.driver import PROGRAM


def main() -> None:
    os.environ.setdefault("BRANCHSMITH_PYTHON", sys.executable)
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, ["branchsmith", *sys.argv[1:]])


if __name__ == "__main__":
    main()
