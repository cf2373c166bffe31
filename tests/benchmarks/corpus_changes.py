"""Holds what `check --against` calls new and fixed against the versions that the corpus gives.

Usage: branchsmith check corpus/bugs --against OLD_PYTHON --json | corpus_changes.py OLD_VERSION
"""

import collections
import json
import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
read_bug = runpy.run_path(str(ROOT / "ci/bugs_page.py"))["read"]
CHANGES = {(True, True): "both", (True, False): "new", (False, True): "fixed", (False, False): None}


def main(old):
    results = json.load(sys.stdin)
    now = ".".join(results["environment"]["torch"].split(".")[:2])
    python = results["environment"]["python"][:4]
    counts = collections.Counter()
    for case in results["cases"]:
        bug = read_bug(Path(case["path"]))
        is_for_python = (
            bug.get("oldest_python", python) <= python <= bug.get("newest_python", python)
        )
        if bug.get("backend") in ("thunder", "inductor-triton") or not is_for_python:
            continue
        expected = CHANGES[now in bug["versions"], old in bug["versions"]]
        findings = [found for found in results["findings"] if found["path"] == case["path"]]
        marked = {found["change"] for found in findings} or {None}
        is_right = marked == {expected}
        counts[expected, is_right] += 1
        if not is_right:
            print(f"{bug['name']}: expected {expected}, marked {marked}")
    for change in CHANGES.values():
        right, wrong = counts[change, True], counts[change, False]
        print(f"{change or 'in neither'}: {right} of {right + wrong}")


if __name__ == "__main__":
    main(*sys.argv[1:])
