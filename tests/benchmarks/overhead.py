"""Time and peak memory of `check`, as ratios to running a script eagerly and then compiled.

Usage: overhead.py PYTHON BACKEND MODEL TASK DTYPE, with the last three as in pretrained.py.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "tests" / "models" / "pretrained.py"


def measure(*command):
    """Seconds, and the resident megabytes of the largest process. Compile caches start empty."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "TORCHINDUCTOR_CACHE_DIR": cache}
        start = time.monotonic()
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.monotonic() - start, usage.ru_maxrss / 1024


python, backend, *model = sys.argv[1:]
eager = measure(python, SCRIPT, *model, "--backend", "none")
compiled = measure(python, SCRIPT, *model, "--backend", backend)
options = ("--python", python, "--backend", backend)
seconds, memory = measure(ROOT / "branchsmith", "check", SCRIPT, *options, "--", *model)
print(
    f"{' '.join(model)}, {backend}: {seconds:.0f} s and {memory:.0f} MB;"
    f" {seconds / (eager[0] + compiled[0]):.2f} times the time,"
    f" {memory / max(eager[1], compiled[1]):.2f} times the memory"
)
