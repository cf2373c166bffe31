"""Prints docs/bugs.md, from the comment at the end of each script in corpus/bugs."""

import re
import sys
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

BUGS = Path(__file__).parents[1] / "corpus" / "bugs"
INTRODUCTION = """\
# Known bugs in torch and Thunder

Each entry links to a script that shows the bug:

```sh
./branchsmith check corpus/bugs/mutated_input_gets_other_input.py
./branchsmith check corpus/bugs/thunder_diagonal_is_a_copy.py --backend thunder
```

These are the {count} scripts of the [known list](known.md), {in_torch} of them for torch on the
CPU, worst first by [severity](findings.md#severity). branchsmith's fuzzer has found most of them.
A number in brackets links to a public report, and a bug without one may have a report that a
search missed.
Titles and links are model-labelled. So are the severities of Thunder's and Triton's bugs, and of
those that torch 2.14 does not have.

A bug is in torch {newest}, unless "until" names the last version that showed it. The lesser ones
are listed by the name under which branchsmith reports them.

`ci/bugs_page.py` writes this page.
"""
SEVERITIES = {
    "high": "High: wrong numbers",
    "medium": "Medium: silently wrong in another way",
    "loud": "Loud: errors and crashes",
    "low": "Low: strides, special values and time",
}
PLACES = {
    "inductor": "Inductor",
    "inductor-triton": "Inductor's Triton kernels",
    "thunder": "Thunder",
    "aten": "AOTAutograd",
    "capture": "Dynamo",
    "export": "`torch.export`",
}

Bug = dict[str, Any]


def read(script: Path) -> Bug:
    comment = script.read_text().split("# /// bug\n")[1].split("# ///")[0]
    return tomllib.loads(re.sub(r"(?m)^# ?", "", comment)) | {"name": script.stem}


def place_of(bug: Bug) -> str:
    is_own = bug["stage"] in ("backend", "split") or bug.get("backend") == "export"
    return str(bug["backend"] if is_own else bug["stage"])


def last_version_of(bug: Bug, newest: str) -> str:
    return newest if place_of(bug) == "thunder" else str(bug["versions"][-1])


def linked(bug: Bug, label: str) -> str:
    report = f" ([{bug['link'].rpartition('/')[2]}]({bug['link']}))" if "link" in bug else ""
    return f"[{label}](../corpus/bugs/{bug['name']}.py){report}"


def list_of(bugs: list[Bug], newest: str) -> str:
    titled = ""
    named: dict[str, list[str]] = {}
    for bug in bugs:
        last = last_version_of(bug, newest)
        if bug["severity"] == "high":
            title = re.sub(r"[_*\[\]<>|]", r"\\\g<0>", bug["title"])
            titled += f"* {linked(bug, title)}{f', until {last}' * (last != newest)}\n"
        else:
            named.setdefault(last, []).append(linked(bug, f"`{bug['name']}`"))
    for last in sorted(named, key=lambda version: -int(version.partition(".")[2])):
        titled += f"* {f'Until {last}: ' * (last != newest)}" + ",\n  ".join(named[last]) + "\n"
    return titled


def page() -> str:
    bugs = [read(script) for script in sorted(BUGS.glob("*.py"))]
    newest = tomllib.loads((BUGS.parent / "known.toml").read_text())["versions"][-1]
    in_torch = sum(bug.get("backend") not in ("thunder", "inductor-triton") for bug in bugs)
    text = INTRODUCTION.format(count=len(bugs), in_torch=in_torch, newest=newest)
    for severity, heading in SEVERITIES.items():
        text += f"\n## {heading}\n"
        for place, name in PLACES.items():
            here = [bug for bug in bugs if (bug["severity"], place_of(bug)) == (severity, place)]
            text += f"\nIn {name}:\n\n" * bool(here) + list_of(here, newest)
    return text


if __name__ == "__main__":
    print(page(), end="")
