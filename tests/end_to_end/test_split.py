"""Splitting, and a user's FX pass."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch import fx

from branchsmith.backends.steps import user_pass

HERE = Path(__file__).parent

CHAIN = """\
import torch
torch.compile(lambda x: (x + 1).sin().cos() * 2)(torch.ones(3))
"""
WRITE_THEN_READ = """\
import torch
def step(x):
    y = x.clone()
    y.add_(1)
    return y * 2
torch.compile(step)(torch.ones(3))
"""
# A view, a write, a symbolic size and an autocast region, each of which crosses a cut, as do
# the objects of an opaque call.
ACROSS_CUTS = """\
import torch
opaque = torch._dynamo.nonstrict_trace(lambda x: x + 1)
def step(x, w):
    row = x[0]
    with torch.autocast("cpu"):
        h = (x @ w).sin() @ w
    row.mul_(2)
    return h.reshape(x.size(0) * 2, -1), row.sin(), opaque(x)
w = torch.eye(4, requires_grad=True)
for rows in (2, 3, 5):
    torch.compile(step)(torch.ones(rows, 4), w)
"""


@pytest.fixture
def check(run, tmp_path):
    def check(source, *flags):
        (tmp_path / "case.py").write_text(source)
        outcome = run("check", "case.py", "--json", *flags, cwd=tmp_path, PYTHONPATH=str(HERE))
        return outcome.case("case")

    return check


def replay(finding):
    command = [sys.executable, finding["repro"]]
    return subprocess.run(command, env={"PYTHONPATH": str(HERE)}, capture_output=True).returncode


def test_backend_gets_only_what_it_supports(check):
    case = check(ACROSS_CUTS, "--backend", "splitting:choosy", "--split")
    assert case["verdict"] == "agree"
    assert case["cuts"]["sin is not supported"] == 4


def test_submodule_that_dynamo_cannot_capture_again_runs_eagerly(check):
    source = (
        "import torch\ntorch.compile(lambda x: x.to().unsqueeze_(0).squeeze_())(torch.ones(4, 4))"
    )
    case = check(source, "--backend", "eager", "--supports", "to,unsqueeze_")
    assert case["verdict"] == "agree"


def test_backend_that_gets_nothing_does_not_pass(check):
    case = check(CHAIN, "--backend", "faults:off_by_one", "--supports", "sine")
    assert (case["verdict"], "nothing for the backend" in case["why"]) == ("inconclusive", True)


@pytest.mark.parametrize(
    "wrap", [lambda x: x, lambda x: (x, True), lambda x: x.graph, fx.Transformer]
)
def test_what_a_pass_returns_is_what_runs(wrap):
    other = fx.symbolic_trace(lambda x: x * 3)
    backend = user_pass._WithPass(lambda graph: wrap(other), "eager")
    assert backend(fx.symbolic_trace(lambda x: x + 1), [])(torch.ones(())) == 3


def test_submodule_at_fault_is_named(check):
    case = check(CHAIN, "--backend", "splitting:declines_sin_and_flips_cos", "--split")
    (finding,) = case["findings"]
    assert (finding["stage"], finding["remark"]) == ("backend", "")
    assert finding["submodule"] == "graph1_declines_sin_and_flips_cos_3"
    assert "the backend declines sin" in case["cuts"]


def test_fault_in_a_backends_own_splitter_has_the_stage_split(check):
    (finding,) = check(WRITE_THEN_READ, "--backend", "splitting:splits_out_of_order")["findings"]
    assert (finding["stage"], finding["remark"]) == ("split", "")


def test_fault_in_a_pass_is_found_by_fuzzing(run):
    programs = ("--seed", "1", "--runs", "10", "--focus", "in_place", "--operators", "clone,add")
    arguments = ("fuzz", *programs, "--pass", "splitting:drops_clones", "--json", "-j1")
    outcome = run(*arguments, PYTHONPATH=str(HERE))
    finding = next(found for found in outcome.json["findings"] if found["fails"])
    assert (outcome.status, finding["stage"], replay(finding)) == (1, "split", 1)


def test_random_cuts_change_nothing(run):
    programs = ("--seed", "2", "--runs", "15", "--focus", "tensors")
    outcome = run("fuzz", *programs, "--split", "--json", "-j1")
    assert [found for found in outcome.json["findings"] if found["stage"] == "split"] == []
    assert outcome.json["stats"]["submodules"] > outcome.json["cuts"]["at random"] > 2 * 15
