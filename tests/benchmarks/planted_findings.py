"""What a one-minute campaign reports of each planted fault, and how soon.

Usage: PYTHON planted_findings.py MODULE_FILE SEED [NAME...] [-- FUZZ_OPTIONS]

The module lists its backends in FAULTY, or in NARROW, BROAD and PAIRS. Each gets `fuzz --time 60`
in an empty folder. The time is from the start of the search until a finding at the stage `backend`
has been confirmed.
"""

import os
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DRIVER = os.environ.get("BRANCHSMITH_DRIVER") or Path(__file__).parents[2] / "branchsmith"


def campaign(module, name, options):
    """The headlines of the backend's own findings, each with its time."""
    command = [DRIVER, "fuzz", "--time", "60", "--backend", f"{module.stem}:{name}", *options]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(module.parent)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as fuzz,
    ):
        start = time.monotonic()
        for line in fuzz.stdout:
            if "fuzzing the backend" in line:
                start = time.monotonic()
            if "[backend]" in line and not line.startswith(" "):
                yield f"{time.monotonic() - start:3.0f} s  {line.strip()}"


def listed(module):
    names = runpy.run_path(str(module))
    return [name for kind in ("FAULTY", "NARROW", "BROAD", "PAIRS") for name in names.get(kind, ())]


def main():
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    module, seed, *names = sys.argv[1:split]
    module = Path(module).resolve()
    for name in names or listed(module):
        found = list(campaign(module, name, ["--seed", seed, *sys.argv[split + 1 :]]))
        print(f"{name}: {len(found)}", *found, sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
