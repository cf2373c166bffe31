"""Runs `branchsmith check` from Python."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]

PROGRAM = Path(__file__).parent / "bin" / "branchsmith"


def check(scripts: Sequence[Path], backend: str | None, explore: bool) -> list[Record]:
    """One case per script, on this interpreter. Raises RuntimeError if nothing could be checked."""
    command: list[str | Path] = [PROGRAM, "check", *scripts, "--json", "--python", sys.executable]
    # These scripts are made up on the spot, so the project's baseline and report are not for them.
    command += ["--no-settings", *(["--backend", backend] if backend else [])]
    command += ["--explore"] if explore else []
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "PYTEST_XDIST"))
    }
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if not done.stdout:
        raise RuntimeError(done.stderr.strip())
    return list(json.loads(done.stdout)["cases"])
