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

These are the {count} scripts of the [known list](known.md), worst first by their
[severity](findings.md#severity). branchsmith's fuzzer has found most of them. A number in
brackets links to a public report, and a bug without one may have a report that a search missed.
Bugs that mislead nobody are listed by the name under which branchsmith reports them. Titles and
links are model-labelled. So are the severities of Thunder's and Triton's bugs, and of those that
torch 2.14 does not have.

`ci/bugs_page.py` writes this page.
"""
SEVERITIES = {
    "high": "High: wrong numbers",
    "medium": "Medium: silently wrong in another way",
    "loud": "Loud: errors and crashes",
    "low": "Low: strides, special values and time",
}
TITLED = ("high", "medium")
PLACES = {
    "inductor": "Inductor",
    "inductor-triton": "Inductor's Triton kernels",
    "thunder": "Thunder",
    "aten": "AOTAutograd",
    "capture": "Dynamo",
}

Bug = dict[str, Any]


def read(script: Path) -> Bug:
    comment = script.read_text().split("# /// bug\n")[1].split("# ///")[0]
    return tomllib.loads(re.sub(r"(?m)^# ?", "", comment)) | {"name": script.stem}


def place_of(bug: Bug) -> str:
    return str(bug["backend"] if bug["stage"] in ("backend", "split") else bug["stage"])


def item_of(bug: Bug, newest: str) -> str:
    title = re.sub(r"[_*\[\]<>|]", r"\\\g<0>", bug["title"])
    label = title if bug["severity"] in TITLED else f"`{bug['name']}`"
    report = f" ([{bug['link'].rpartition('/')[2]}]({bug['link']}))" if "link" in bug else ""
    last = bug.get("versions", [newest])[-1]
    until = "" if last == newest or place_of(bug) == "thunder" else f", until {last}"
    return f"* [{label}](../corpus/bugs/{bug['name']}.py){report}{until}\n"


def page() -> str:
    bugs = [read(script) for script in sorted(BUGS.glob("*.py"))]
    newest = tomllib.loads((BUGS.parent / "known.toml").read_text())["versions"][-1]
    text = INTRODUCTION.format(count=len(bugs))
    text += f'\nA bug is in torch {newest}, unless "until" names the last version that showed it.\n'
    for severity, heading in SEVERITIES.items():
        text += f"\n## {heading}\n"
        for place, name in PLACES.items():
            here = [bug for bug in bugs if (bug["severity"], place_of(bug)) == (severity, place)]
            text += f"\nIn {name}:\n\n" * bool(here) + "".join(item_of(x, newest) for x in here)
    return text


if __name__ == "__main__":
    print(page(), end="")
