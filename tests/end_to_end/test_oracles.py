"""Each oracle fires on a planted fault, and its reproducer stands alone."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM, skip_on_torch_2_7

HEADER = "import torch\nimport faults\n"
MARKED = "# branchsmith: breaks are marked\n"


def one_call(backend, function="lambda x: x * 2", argument="torch.ones(2, 3)"):
    return f"torch.compile({function}, backend=faults.{backend})({argument})"


# name: (script, oracle, stage, part of the title)
PLANTED = {
    "value": (one_call("off_by_one"), "outputs", "backend", "another value"),
    "small_error": (
        one_call("off_by_a_ten_thousandth", "lambda x: (x @ x).sin()", "torch.randn(8, 8)"),
        *("outputs", "backend", "another value"),
    ),
    "behind_getitem": (
        "class Blind(list):\n    def __getitem__(self, _):\n        return 0\n"
        "def fill(x, box):\n    box.append(x + 1)\n"
        "torch.compile(fill, backend=faults.off_by_one)(torch.ones(2), Blind())",
        *("effects", "backend", "another value"),
    ),
    "dtype": (one_call("widens"), "outputs", "backend", "dtype"),
    "strides": (one_call("transposes_memory"), "outputs", "backend", "strides"),
    "sharing": (one_call("copies_views", "lambda x: x[0]"), "outputs", "backend", "shares memory"),
    "requires_grad": (
        one_call("detaches", argument="torch.ones(2, requires_grad=True)"),
        *("outputs", "backend", "requires_grad"),
    ),
    "gradient_of_leaf_behind_argument": (
        "w = torch.randn(5, requires_grad=True)\n"
        + one_call("scales_gradient", "lambda x: x.sin()", "w * 3")
        + ".sum().backward()",
        *("outputs", "backend", "gradient"),
    ),
    "sparse": (
        "f = torch.compile(lambda x: (x * 2).to_sparse(), backend=faults.doubles)\nf(torch.eye(3))",
        *("outputs", "backend", "another value"),
    ),
    "argument": (
        one_call("loses_mutation", "lambda x: x.add_(1).sum()"),
        *("effects", "backend", "argument"),
    ),
    "buffer": (
        one_call("loses_mutation", "torch.nn.BatchNorm1d(3)"),
        *("effects", "backend", "reachable state"),
    ),
    "earlier_result": (
        "f = torch.compile(lambda x: x * 2, backend=faults.reuses_buffer)\n"
        "kept = [f(torch.ones(2)), f(torch.zeros(2))]",
        *("effects", "backend", "overwritten"),
    ),
    "global_state": (one_call("leaks_autocast"), "effects", "backend", "autocast nesting"),
    "real_after_harmless": (
        "f = torch.compile(lambda x: x * 10.1, backend=faults.wrong_for_large_inputs)\n"
        "x = torch.rand(9) + 1\nfor _ in range(4):\n    x = f(x)",
        *("outputs", "backend", "another value"),
    ),
    "error": (one_call("refuses"), "errors", "backend", "only when compiled"),
    "lost_error": (
        one_call("swallows_errors", "lambda x, i: x[i]", "torch.ones(2), torch.tensor([5])"),
        *("errors", "backend", "loses eager's IndexError"),
    ),
    "compiler_error_in_place_of_the_programs": (
        "try:\n    "
        + one_call("refuses", "lambda x, i: x[i]", "torch.ones(2), torch.tensor([5])")
        + "\nexcept IndexError:\n    pass",
        *("errors", "backend", "instead of IndexError"),
    ),
    "random_stream": (
        "import random\n"
        "def draws(graph, _):\n    return lambda x: (random.random(), graph(x))[1]\n"
        "torch.compile(lambda x: x + 1, backend=draws)(torch.ones(2))",
        *("effects", "backend", "random generator"),
    ),
    "value_beside_dropout": (
        one_call("off_by_one", "lambda x: torch.dropout(x, 0.5, True)", "torch.ones(99)"),
        *("outputs", "backend", "another value"),
    ),
    "value_beside_ties": (
        one_call("reverses", "lambda x: x[x.argsort()]", "torch.tensor([2.0, 1.0, 2.0, 1.0])"),
        *("outputs", "backend", "another value"),
    ),
    "set_of_tuples": (
        one_call("off_by_one", "lambda x: {tuple((x * 2).tolist())}", "torch.ones(2)"),
        *("outputs", "backend", "another value"),
    ),
    "own_exception": (
        "class Stop(Exception):\n    pass\n"
        "def f(x):\n    y = x * 2\n    torch._dynamo.graph_break()\n    raise Stop(y)\n"
        "try:\n    " + one_call("off_by_one", "f") + "\nexcept Stop:\n    pass",
        *("outputs", "backend", "another value"),
    ),
    "crash": (one_call("aborts"), "errors", "backend", "SIGABRT"),
    "weak_guard": (
        "drop = {'guard_filter_fn': lambda guards: [False] * len(guards)}\n"
        "f = torch.compile(lambda x, up: x + 1 if up else x - 1, backend='eager', options=drop)\n"
        "f(torch.ones(2), True)\nf(torch.ones(2), False)",
        *("guards", "capture", "stale code"),
    ),
    "wrong_recompilation_is_not_stale": (
        "def wrong_if_dynamic(graph, inputs):\n"
        "    return lambda *xs: [graph(*xs)[0] + (len(inputs) > 1)]\n"
        "f = torch.compile(lambda x: x * 2, backend=wrong_if_dynamic)\n"
        "f(torch.ones(2))\nf(torch.ones(3))",
        *("outputs", "backend", "another value"),
    ),
    "strong_guard": (
        "from torch._dynamo.guards import GuardBuilder\n"
        "match = GuardBuilder.SEQUENCE_LENGTH\n"
        "GuardBuilder.SEQUENCE_LENGTH = lambda *a: (match(*a), GuardBuilder.ID_MATCH(*a))\n"
        "f = torch.compile(lambda x, ks: x * len(ks), backend='eager')\n"
        "lists = [[1], [1]]\nfor ks in lists:\n    f(torch.ones(2), ks)",
        *("guards", "capture", "identical call recompiles"),
    ),
    "unmarked_break": (
        "def f(x):\n    x = x + 1\n    print(end='')\n    return x * 2\n"
        "torch.compile(f, backend='eager')(torch.ones(2))",
        *("breaks", "capture", "where none is expected"),
    ),
    "operation_run_twice": (
        "def eager(graph, _):\n    return lambda *x: (graph(*x), graph(*x))[1]\n"
        "torch.compile(lambda x: x + 1, backend=eager)(torch.ones(2))",
        *("breaks", "capture", "more often"),
    ),
}


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    shutil.copy(Path(__file__).with_name("faults.py"), folder)
    for name, (script, oracle, _, _) in PLANTED.items():
        marks = MARKED if oracle == "breaks" else ""
        imports = HEADER if "faults" in script else "import torch\n"
        (folder / f"planted_{name}.py").write_text(f"{marks}{imports}{script}\n")
    return run("check", *folder.glob("planted_*.py"), "--json")


@pytest.mark.parametrize("name", PLANTED)
def test_fault_is_found(outcome, name):
    skip_on_torch_2_7(name == "weak_guard")
    _, oracle, stage, words = PLANTED[name]
    case = outcome.case(f"planted_{name}")
    assert case["verdict"] == "differ", case["text"]
    (finding,) = (found for found in case["findings"] if found["oracle"] == oracle)
    assert words in finding["title"]
    assert (finding["stage"], finding["confirmed"], finding["fails"]) == (stage, True, True)
    assert finding["remark"] == ""


def test_findings_fail_the_run(outcome):
    assert outcome.status == 1


def test_finding_shows_the_call_the_input_and_both_results(outcome):
    text = outcome.case("planted_value")["text"]
    assert "planted_value.py:3, call 1" in text
    assert "input     x = float32(2, 3) [1, 1, 1, 1, 1, 1]" in text
    assert "eager     float32(2, 3) [2, 2, 2, 2, 2, 2]" in text
    assert "compiled  float32(2, 3) [3, 3, 3, 3, 3, 3]" in text


def test_harmless_differences_come_before_the_real_one(outcome):
    case = outcome.case("planted_real_after_harmless")
    assert [(why["reason"], why["call"]) for why in case["explained"]] == [("rounding", 1)]
    assert case["findings"][0]["call"] == 3


def test_guard_finding_names_the_change(outcome):
    skip_on_torch_2_7()
    assert outcome.case("planted_weak_guard")["findings"][0]["changes"] == ["up: True -> False"]


RUN_REPRODUCERS = """
import runpy, sys, torch
sys.modules["branchsmith"] = None
real = torch.compile
for path in sys.argv[1:]:
    for torch.compile in (real, lambda model=None, **_: model or (lambda later: later)):
        try:
            runpy.run_path(path, run_name="__main__")
            print("status", 0)
        except AssertionError:
            print("status", 1)
        except SystemExit as end:
            print("status", end.code)
"""


def test_reproducers_fail_alone_and_pass_without_compilation(outcome):
    names = ["value", "buffer", "earlier_result", "gradient_of_leaf_behind_argument", "sharing"]
    paths = [outcome.case(f"planted_{name}")["findings"][0]["repro"] for name in names]
    printed = subprocess.check_output([sys.executable, "-c", RUN_REPRODUCERS, *paths], text=True)
    statuses = [line for line in printed.splitlines() if line.startswith("status")]
    assert statuses == ["status 1", "status 0"] * len(names)


def test_files_that_a_reproducer_joins_define_no_name_twice():
    package = PROGRAM.parents[1]
    joined = [
        "backends/frontends/compile",
        "backends/torch_hooks/hooks",
        "backends/torch_hooks/nesting",
    ]
    joined += [f"worker/standalone/{x}" for x in ("bundled", "common", "reproducer", "variants")]
    source = "".join((package / f"{name}.py").read_text() for name in joined)
    names = re.findall(r"^(?:def |class )?(\w+)(?:[(:]| =)", source, re.M)
    assert len(names) > 30
    assert sorted(names) == sorted(set(names))
