"""Breaks and guards as a ratchet."""

import pytest
from conftest import skip_on_torch_2_7

MODEL = """\
import torch

@torch.compile(backend="eager")
def step(x, name):
    x = x * 2 + len(name)
    if x.sum() > 0:
        x = x + 1
    return x - 1

step(torch.ones(2), "a")
"""
BRANCH = "    if x.sum() > 0:\n        x = x + 1\n"
EDITS = {
    "moved": "\n\n# A new comment.\n" + MODEL,
    "new_break": MODEL.replace("    return", "    print(end='')\n    return"),
    "fallback": MODEL.replace(BRANCH, "    while x.sum() > 0:\n        x = x - 9\n").replace(
        "    x = x * 2 + len(name)\n",
        "    for _ in name:\n        if x.sum() > 0:\n            x = x * 2\n",
    ),
    "recompile": MODEL + 'step(torch.ones(2), "ab")\n',
    "float": MODEL
    + 'f = torch.compile(lambda x, k: x * len(str(k)), backend="eager", dynamic=False)\n'
    + "f(torch.ones(1), 1.2345678912345), f(torch.ones(1), 2.0)\n",
    # The comparison stops at this documented difference, and the baseline must see beyond it.
    "break_after_documented": MODEL
    + 'torch.compile(lambda x: x + torch.compiler.is_compiling(), backend="eager")(torch.ones(1))\n'
    + 'torch.compile(lambda x: (x + 1, print(end="")), backend="eager")(torch.ones(1))\n',
    "lost": MODEL.replace('@torch.compile(backend="eager")\n', "")
    + 'torch.compile(torch.neg, backend="eager")(torch.ones(1))\n',
    "better": MODEL.replace(BRANCH, ""),
}


@pytest.fixture(scope="module")
def project(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    settings = '[tool.branchsmith]\npaths = ["models"]\nbaseline = "capture.toml"\n'
    (folder / "pyproject.toml").write_text(settings)
    (folder / "models").mkdir()
    for name in EDITS:
        (folder / "models" / f"{name}.py").write_text(MODEL)
    assert run("check", "--update-baseline", cwd=folder).status == 0
    for name, source in EDITS.items():
        (folder / "models" / f"{name}.py").write_text(source)
    return folder


@pytest.fixture(scope="module")
def outcome(run, project):
    return run("check", "--json", cwd=project / "models")


def test_file_reads_well(project):
    expected = """
[scripts."models/moved.py".step]
breaks = [ "step: `if x.sum() > 0:`: Data-dependent branching" ]
captured_percent = 85
fallbacks = []
graphs = 2
hits_recompile_limit = false
recompiles = []
"""
    assert expected in (project / "capture.toml").read_text()


@pytest.mark.slow
def test_a_function_that_max_calls_keeps_from_running_is_not_lost(run, tmp_path):
    second = 'torch.compile(lambda x: -x, backend="eager")(torch.ones(1))\n'
    (tmp_path / "job.py").write_text(MODEL + second)
    check = ("check", "job.py", "--baseline", "capture.toml")
    assert run(*check, "--update-baseline", cwd=tmp_path).status == 0
    assert run(*check, "--max-calls", "1", cwd=tmp_path).status == 0
    (tmp_path / "job.py").write_text(MODEL)
    assert run(*check, cwd=tmp_path).status == 1


def test_moved_lines_change_nothing(outcome):
    case = outcome.case("moved")
    assert (case["verdict"], case["notes"]) == ("agree", [])


@pytest.mark.parametrize(
    ("name", "oracle", "what", "new"),
    [
        ("new_break", "breaks", "graph breaks", "`print(end='')`"),
        ("break_after_documented", "breaks", "graph breaks", 'print(end="")'),
        ("fallback", "breaks", "fallbacks", "`if x.sum() > 0:`"),
        ("recompile", "guards", "recompiles", "name == 'a'"),
        ("float", "guards", "recompiles", "k == 1.2345678912345"),
    ],
)
def test_worse_fails(outcome, name, oracle, what, new):
    skip_on_torch_2_7(name == "float")
    (finding,) = outcome.case(name)["findings"]
    assert (finding["oracle"], finding["fails"], outcome.status) == (oracle, True, 1)
    assert what in finding["title"]
    assert new in finding["changes"][0]


def test_lost_function_fails_unless_the_file_is_from_before_that_rule(outcome, run, project):
    case = outcome.case("lost")
    assert [found["title"] for found in case["findings"]] == [
        "worse than the baseline: a function is no longer compiled"
    ]
    assert "--update-baseline" in case["text"]
    rule = "functions_must_stay_compiled = true"
    (project / "older.toml").write_text((project / "capture.toml").read_text().replace(rule, ""))
    older = run("check", "models/lost.py", "--baseline", "older.toml", cwd=project)
    assert (older.status, "no longer called compiled" in older.stdout) == (0, True)


def test_better_says_so(outcome):
    case = outcome.case("better")
    assert case["verdict"] == "agree"
    assert "better than its baseline: 0 graph breaks, down from 1" in case["notes"][0]
