"""Runs the commands in the manual and in `--help`, cut short, in a small project."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = {path.stem: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
WITH_MAINTAINERS_PAGES = sorted(
    page
    for pattern in ("*.md", "docs/*.md", "generators/*.md", "oracles/*.md", "harness/**/*.md")
    for page in ROOT.glob(pattern)
)
COMMANDS = (
    "check",
    "blame",
    "fuzz",
    "sweep",
    "generate",
    "reduce",
    "graphs",
    "bench",
    "doctor",
    "merge",
    "report",
)

MODEL = """import argparse, torch
parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=1)
for _ in range(parser.parse_args().steps):
    torch.compile(lambda x: x * 2, backend="eager")(torch.ones(2))
"""
BACKEND = (
    "def backend(graph, inputs, options=None):\n    return graph.forward\ncompile_graph = backend\n"
)
NOTEBOOK = """{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"cell_type": "code",
"metadata": {}, "outputs": [], "execution_count": null,
"source": "import torch\\n%time torch.compile(torch.sin, backend='eager')(torch.ones(2))"}]}"""
PROJECT = {
    **dict.fromkeys(("train.py", "model.py", "scripts/model.py", "package/train.py"), MODEL),
    **dict.fromkeys(("my_package.py", "mine.py"), BACKEND),
    "differs.py": "import torch\nwrong = lambda graph, _: lambda x: [x]\n"
    "torch.compile(torch.neg, backend=wrong)(torch.ones(2))\n",
    "analysis.ipynb": NOTEBOOK,
    "input.txt": "",
    "my_passes.py": "def fold_constants(module):\n    return module\n",
    "tiny_backend.py": re.search("```python\n(.*?)```", PAGES["backends"], re.S)[1],
}
SHORTER = {"--time": "0.5", "--runs": "2", "--count": "2"}
# These take minutes. Unless the test is the slow one, they get as far as starting a worker.
COSTLY = re.compile("^bench|^blame corpus|^doctor$|--corpus|inductor|thunder|aoti|--nproc")
NEEDS_ANOTHER_MACHINE = re.compile("cuda|--scheduler|openvino|tvm")


def commands_in(text):
    lines = re.findall(r"^(?:\$ |  )?(?:\./)?branchsmith ([a-z]+\b.*)", text, re.M)
    return [line for line in lines if line.split()[0] in (*COMMANDS, "constructs")]


def run_all(lines, run, folder, is_thorough):
    for name, source in PROJECT.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    (folder / "corpus").symlink_to(ROOT / "corpus")
    for line in lines:
        line, _, input_file = line.partition(" # ")[0].strip().partition(" < ")
        words = [
            path.name if "*" in word else word.replace("old/bin/python", sys.executable)
            for word in shlex.split(line)
            for path in (sorted(folder.glob(word)) if "*" in word else [None])
        ]
        words = [SHORTER.get(flag, word) for flag, word in zip(["", *words], words, strict=False)]
        if words[0] == "sweep":
            words += ["-j1"] if "--operators" in words else ["-j1", "--operators", "add"]
            words += [] if "--dtypes" in words else ["--dtypes", "float32"]
        if words[0] == "fuzz":
            words += ["--no-triage", "-j1"]
            words += [] if {"--time", "--runs"} & {*words} else ["--runs", "2"]
            # So few programs may all miss a narrow backend, and that is exit status 2.
            words += [] if "--seed" in words else ["--seed", "1"]
        is_run = not NEEDS_ANOTHER_MACHINE.search(line) and (is_thorough or not COSTLY.search(line))
        with open(folder / (input_file or "input.txt")) as stdin:
            python = {} if is_run else {"BRANCHSMITH_PYTHON": "absent"}
            outcome = run(*words, cwd=folder, stdin=stdin, **python)
        if is_run:
            assert outcome.status in (0, 1), f"{line}\n{outcome.stdout}{outcome.stderr}"
        else:
            assert re.search("cannot start absent|before.json", outcome.stderr), line


@pytest.mark.parametrize("is_thorough", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("page", sorted(name for name in PAGES if commands_in(PAGES[name])))
def test_commands_of_a_page(run, tmp_path, page, is_thorough):
    run_all(commands_in(PAGES[page]), run, tmp_path, is_thorough)


@pytest.mark.parametrize("command", [*COMMANDS, "constructs"])
def test_help_has_an_example_and_the_manual_every_option(run, command):
    text = run(command, "--help").stdout
    assert any(line.startswith(command) for line in commands_in(text))
    manual = "".join(PAGES.values())
    assert [flag for flag in re.findall(r"--[a-z][a-z-]+", text) if flag not in manual] == []


def test_the_list_of_bugs_is_current():
    page = subprocess.check_output([sys.executable, ROOT / "ci/bugs_page.py"], text=True)
    assert PAGES["bugs"] == page, "run `python ci/bugs_page.py > docs/bugs.md`"
    assert page.count("](../corpus/bugs/") == len([*ROOT.glob("corpus/bugs/*.py")])


@pytest.mark.parametrize("page", WITH_MAINTAINERS_PAGES, ids=lambda x: str(x.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub("```.*?```", "", page.read_text(), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.is_file(), file
        text = target.read_text() if anchor else ""
        headings = re.findall("^#+ (.*)", text, re.M)
        anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
        assert not anchor or anchor in anchors, f"{file}#{anchor}"
