"""Each limit of docs/limits.md is met and passed while every process has little memory."""

import json
import resource
from pathlib import Path

import pytest

MIB = 2**20
CAP = 2048 * MIB
CALL = "import torch\ntorch.compile(lambda x: x + 1, backend='eager')(torch.ones(2))\n"
ON_SCRIPTS = ("check", "blame", "reduce", "graphs", "bench")
slow = pytest.mark.slow


@pytest.fixture
def capped(run, tmp_path):
    # Each thread's stack and buffers count towards the cap.
    variables = {"PYTHONPATH": str(Path(__file__).parent), "OMP_NUM_THREADS": "1"}

    def capped(*arguments, script=None):
        if script is not None:
            (tmp_path / "script.py").write_text(script)
        return run(
            *arguments,
            cwd=tmp_path,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
            **variables,
        )

    return capped


def assert_stops(outcome, cause):
    said = outcome.stdout + outcome.stderr
    assert (outcome.status, cause in said) == (2, True), said[-2000:]


def with_backend(body, before=""):
    """A script whose backend runs the statement in each call, and is otherwise right."""
    return (
        f"import torch\n{before}\ndef backend(graph, _):\n"
        f"    def run(*inputs):\n        {body}\n        return graph(*inputs)\n    return run\n"
        "torch.compile(lambda x: x + 1, backend=backend)(torch.ones(2))\n"
    )


@slow
@pytest.mark.parametrize("command", ON_SCRIPTS)
@pytest.mark.parametrize(("name", "limit"), [("huge.py", 8), ("huge.ipynb", 256)])
def test_file_that_is_larger_than_the_cap_is_not_read(capped, tmp_path, command, name, limit):
    with open(tmp_path / name, "wb") as file:
        file.truncate(2 * CAP)
    assert_stops(capped(command, name), f"larger than the limit of {limit} MiB")


@slow
def test_files_at_their_limits_are_checked(capped, tmp_path):
    (tmp_path / "long.py").write_text(CALL + "# a comment\n" * ((8 * MIB - len(CALL)) // 12))
    picture = {"output_type": "display_data", "metadata": {}}
    picture["data"] = {"image/png": "A" * (255 * MIB)}
    cell = {"cell_type": "code", "metadata": {}, "execution_count": 1, "outputs": [picture]}
    book = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell | {"source": CALL}]}
    (tmp_path / "pictures.ipynb").write_text(json.dumps(book))
    outcome = capped("check", "long.py", "pictures.ipynb", "-j1", "--json")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["agree"] * 2, outcome.stderr


@slow
@pytest.mark.parametrize("command", ON_SCRIPTS)
@pytest.mark.parametrize(
    ("script", "options", "cause"),
    [
        ("(" * 300 + ")" * 300, (), "too many nested parentheses"),
        ("import time\ntime.sleep(600)", ("--timeout", "3"), "3 s"),
        ("import time\nx = b'x' * 2**30\ntime.sleep(600)", ("--memory", "1"), "more than 1 GiB"),
        ("import torch\ntorch.ones(2**30)", (), "ran out of memory"),
    ],
    ids=["nesting", "time", "memory", "cap"],
)
def test_script_past_a_limit(capped, command, script, options, cause):
    assert_stops(capped(command, "script.py", *options, script=script), cause)


LEVELS = 200_000
DEEP_JSON = "[" * LEVELS + "]" * LEVELS
DEEP_TOML = {
    "arrays": f"a = {DEEP_JSON}",
    "keys": "a" + ".a" * LEVELS + " = 1",
    "quoted": '","' + '.","' * LEVELS + " = 1",
    "tables": "[a" + ".a" * LEVELS + "]",
}


@pytest.mark.parametrize("nested", DEEP_TOML)
@pytest.mark.parametrize(
    "command",
    [
        "check script.py --known",
        "check script.py --baseline",
        "sweep --baseline",
        "fuzz --settings",
    ],
)
def test_deep_toml_is_refused_by_name(capped, tmp_path, command, nested):
    (tmp_path / "deep.toml").write_text(DEEP_TOML[nested])
    assert_stops(capped(*command.split(), "deep.toml", script=CALL), "deep.toml")


def test_dots_in_text_are_no_nesting(capped, tmp_path):
    dots = "a." * 300
    (tmp_path / "pyproject.toml").write_text(f'# {dots}\n[project]\ndescription = """{dots}"""')
    assert capped("constructs").status == 0


@pytest.mark.parametrize("command", ["report .", "bench script.py --compare check.json"])
def test_deep_json_is_refused_by_name(capped, tmp_path, command):
    (tmp_path / "check.json").write_text(DEEP_JSON)
    assert_stops(capped(*command.split(), script=CALL), "check.json is nested more than 256 deep")


def test_only_an_allocation_that_the_machine_could_meet_is_put_down_to_the_cap(capped, tmp_path):
    asks = {
        "tensor": "torch.ones(2**30)",
        "bytes": "bytearray(2**32)",
        "absurd": "torch.ones(2**48)",
    }
    for name, body in asks.items():
        (tmp_path / f"{name}.py").write_text(with_backend(body))
    outcome = capped("check", ".", "-j1", "--json")
    verdicts = {name: outcome.case(name)["verdict"] for name in asks}
    assert verdicts == {"tensor": "inconclusive", "bytes": "inconclusive", "absurd": "differ"}
    assert "ran out of memory" in outcome.case("tensor")["why"]


@slow
def test_error_with_more_text_than_a_message_holds(capped):
    script = with_backend("raise ValueError(text)", before=f"text = 'x' * {520 * MIB}")
    outcome = capped("check", "script.py", "--json", script=script)
    assert outcome.case("script")["verdict"] == "differ"
    assert len(outcome.stdout + outcome.stderr) < MIB


@slow
def test_more_values_than_the_cap_are_recorded_and_compared(capped):
    script = (
        "import torch\ncalls = []\ndef backend(graph, _):\n"
        "    return lambda x: calls.append(0) or [graph(x)[0] + (len(calls) == 80)]\n"
        "step, x = torch.compile(lambda x: x + 1, backend=backend), torch.rand(2**23)\n"
        "for _ in range(80):\n    x = step(x)\n"
    )
    outcome = capped("check", "script.py", "--json", script=script)
    assert [(each["call"], each["oracle"]) for each in outcome.json["findings"]] == [
        (80, "outputs")
    ]


@slow
def test_objects_past_the_limit_are_listed(capped):
    script = (
        "import torch\nrows = [[[i, j] for i in range(1000)] for j in range(1000)]\n"
        "torch.compile(lambda x, _: x + 1, backend='eager')(torch.ones(2), rows)\n"
    )
    case = capped("check", "script.py", "--json", script=script).case("script")
    assert case["not_compared"], case["text"]
