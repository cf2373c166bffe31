"""A harmless cause excuses the elements that it can change, and a fault beside them is found."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from counterparts import assert_differs_reproducibly, check_with_counterparts, names

SENSITIVITY = Path(__file__).parents[1] / "benchmarks/sensitivity.py"
# Another sign or a zero is among the values that a result of these may have.
WITH_OPEN_RESULTS = {
    "bf16_intermediate_kept_wide",
    "cancelling_sum_order",
    "empty_is_uninitialised",
    "is_compiling",
    "readings_in_compiled_code",
}
ALL_CHANCE = """\
import random, torch
torch.compile(lambda x: x + random.Random().random(), backend="eager")(torch.ones(3))
"""
EAGERS_MASK = """\
import torch
def wrong(graph, inputs):
    def run(x):
        (first,), (shown,) = graph.forward(x), graph.forward(x)
        return [shown.detach() + (first - first.detach())]
    return run
f = torch.compile(lambda x: torch.nn.functional.dropout(x, 0.5), backend=wrong)
f(torch.randn(8, 8, requires_grad=True)).sum().backward()
"""


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bounds")
    (folder / "all_chance.py").write_text(ALL_CHANCE)
    (folder / "eagers_mask.py").write_text(EAGERS_MASK)
    return check_with_counterparts(run, folder, "bounds")


@pytest.mark.parametrize("name", names("bounds"))
def test_finds_the_fault(outcome, name):
    assert_differs_reproducibly(outcome.case(name))


@pytest.mark.parametrize("name", names("bounds"))
def test_counterpart_agrees(outcome, name):
    case = outcome.case(f"{name}_mended")
    assert case["verdict"] == "agree", case["text"]
    assert case["compared"]["calls"] == case["compared"]["of"] == case["calls"]


def test_the_same_stream_is_compared_tightly(outcome):
    case = outcome.case("bounds_same_stream_mended")
    resolution = case["compared"]["resolution"]
    assert 1e-7 < resolution < 1e-4
    assert f"compared: 1 of 1 call, resolution {resolution:g}" in case["text"]


def test_the_backward_pass_must_use_the_mask_that_the_call_has_shown(outcome):
    (finding,) = outcome.case("eagers_mask")["findings"]
    assert finding["title"] == "gradient is for other random numbers than the call has drawn"


def test_a_function_that_is_never_compared_is_no_pass(outcome):
    case = outcome.case("all_chance")
    assert case["verdict"] == "inconclusive"
    assert case["compared"]["calls"] == 0


@pytest.mark.slow
def test_a_slice_of_the_sensitivity_benchmark(environment):
    command = [sys.executable, SENSITIVITY, "--groups", "harmless", "--scripts", "6", "--each", "2"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"survivor .*?: (\w+)\.py", done.stdout)) <= WITH_OPEN_RESULTS
    assert int(re.search(r"caught (\d+)", done.stdout)[1]) >= 8
