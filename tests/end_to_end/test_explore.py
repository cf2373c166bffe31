"""Unreached branches and --explore."""

import shutil
from pathlib import Path

import pytest
from conftest import skip_on_torch_2_7

SCRIPTS = {
    "deep": """\
import torch

@torch.compile(backend="eager")
def step(x):
    if x.sum() > 0:
        if x.max() > 500:
            if x[0] < -30:
                return x * 3
            return x * 2
    mean = x.mean().item()
    if mean < -1000:
        return x / 2
    assert x.isfinite().any()
    return x - 1

step(torch.ones(3))
""",
    "hidden_fault": """\
import faults, torch

@torch.compile(backend=faults.adds_into_subtracts)
def step(x):
    if x.sum() < -100:
        if x.max() > 40:
            return x + 1
    return x * 2

step(torch.ones(4))
""",
    "stale_size": """\
import faults, torch
torch.compile(lambda x: x * 2, backend=faults.keeps_first_size)(torch.ones(4))
""",
    "stale_mode": """\
import torch

class Net(torch.nn.Module):
    def forward(self, x):
        return x + 1 if self.training else x - 1

drop = {"guard_filter_fn": lambda guards: ["training" not in guard.name for guard in guards]}
torch.compile(Net(), backend="eager", options=drop)(torch.ones(2, dtype=torch.bool).sum())
""",
}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explore")
    shutil.copy(Path(__file__).with_name("faults.py"), folder)
    for name, source in SCRIPTS.items():
        (folder / f"{name}.py").write_text(source)
    return [folder / f"{name}.py" for name in SCRIPTS]


@pytest.fixture(scope="module")
def plain(run, scripts):
    return run("check", *scripts, "--json")


@pytest.fixture(scope="module")
def explored(run, scripts):
    return run("check", *scripts, "--json", "--explore")


def test_says_which_way_was_never_taken(plain):
    unreached = [(branch["line"], branch["never"]) for branch in plain.case("deep")["unreached"]]
    assert unreached == [(5, False), (6, True), (11, True)]
    assert plain.status == 0


def test_reaches_nested_branches(plain, explored):
    case = explored.case("deep")
    assert (case["verdict"], case["unreached"]) == ("agree", [])
    assert case["graphs"] > plain.case("deep")["graphs"]


@pytest.mark.parametrize(
    ("name", "variant"),
    [("hidden_fault", "moved("), ("stale_size", "resize("), ("stale_mode", "switch_training(")],
)
def test_finds_what_the_scripts_own_inputs_miss(explored, name, variant):
    skip_on_torch_2_7(name == "stale_mode")
    finding = explored.case(name)["findings"][0]
    assert variant in finding["explored"]
    assert finding["remark"] == ""
