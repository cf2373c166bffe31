"""Runs each repro.py of a campaign as it is, and then with its known bug's neutraliser.

Usage: PYTHON campaign_reproducers.py JSON_FILE

The file is what `fuzz --json` has printed.
"""

import json
import os
import runpy
import statistics
import sys
from pathlib import Path

import tomllib
import torch._dynamo  # noqa: F401  (once, for all forks)

from branchsmith.backends.torch_hooks import patches

ROOT = Path(__file__).parents[2]
NO_PATCH = dict.fromkeys(("function", "old", "new", "setting", "value"), "")


def shipped_bugs():
    read = runpy.run_path(str(ROOT / "ci/bugs_page.py"))["read"]
    without_script = tomllib.loads((ROOT / "corpus/known.toml").read_text())["bugs"]
    return without_script | {path.stem: read(path) for path in ROOT.glob("corpus/bugs/*.py")}


def exit_status(repro, neutraliser):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    try:
        patches.use([NO_PATCH | patch for patch in neutraliser])
        sys.argv = [repro]
        runpy.run_path(repro, run_name="__main__")
    except SystemExit as stop:
        os._exit(stop.code or 0)
    except BaseException:
        os._exit(1)
    os._exit(0)


def main(results):
    bugs = shipped_bugs()
    findings = [each for each in json.loads(Path(results).read_text())["findings"] if each["repro"]]
    failing = known = mended = 0
    for finding in findings:
        statuses = [exit_status(finding["repro"], [])]
        if finding["known"] and finding["known_as"]["certain"]:
            bug = bugs[finding["known_as"]["name"]]
            cause = bugs.get(bug.get("same_cause_as"), bug)
            statuses.append(exit_status(finding["repro"], cause["neutraliser"]))
        failing += statuses[0] == 1
        known, mended = known + len(statuses[1:]), mended + (statuses == [1, 0])
        if statuses not in ([1], [1, 0]):
            print(f"{finding['repro']} exits with {statuses}", flush=True)
    lines = statistics.median(Path(each["repro"]).read_text().count("\n") for each in findings)
    print(f"{failing} of {len(findings)} fail, with a median of {lines} lines")
    print(f"{mended} of {known} pass with their neutraliser")


if __name__ == "__main__":
    main(*sys.argv[1:])
