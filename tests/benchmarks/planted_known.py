"""Plants each fault in torch on its own, and says whether `check` takes it for a known bug.

Usage: PYTHON planted_known.py FAULT_FILE...

The faults in dynamo_faults/ each use the same construct as some known bug.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from planted_inductor import environment_with

from branchsmith.driver import PROGRAM


def findings_of(fault):
    with tempfile.TemporaryDirectory() as out:
        command = [PROGRAM, "check", fault, "--out", out, "--json"]
        done = subprocess.run(command, env=environment_with([fault]), capture_output=True)
    return json.loads(done.stdout)["findings"]


def main(*faults):
    shown = taken = 0
    for fault in map(Path, faults):
        findings = findings_of(fault.resolve())
        is_taken = any(each["known"] for each in findings)
        shown, taken = shown + bool(findings), taken + is_taken
        names = [each["known_as"]["name"] if each["known"] else "new" for each in findings]
        print(f"{fault.stem}: {', '.join(names) or 'does not show'}", flush=True)
    print(f"{taken} of {shown} are taken for known bugs")


if __name__ == "__main__":
    main(*sys.argv[1:])
