"""A documented rule explains its own difference, and no fault beside it."""

import pytest
from conftest import skip_on_torch_2_7
from counterparts import assert_differs_reproducibly, check_with_counterparts, names


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    return check_with_counterparts(run, tmp_path_factory.mktemp("rules"), "rule")


@pytest.mark.parametrize("name", names("rule"))
def test_finds_the_fault(outcome, name):
    skip_on_torch_2_7("weak_guard" in name or "set_of_modules" in name)
    case = outcome.case(name)
    assert_differs_reproducibly(case)
    assert case["findings"][0]["stage"] == ("capture" if "weak_guard" in name else "backend")


@pytest.mark.parametrize("name", names("rule"))
def test_counterpart_agrees(outcome, name):
    skip_on_torch_2_7("weak_guard" in name)
    case = outcome.case(f"{name}_mended")
    assert case["verdict"] == "agree", case["text"]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("rule_compiling_path", "is-compiling"),
        ("rule_fusion_beside_numpy_random", "numpy-random"),
        ("rule_gradient_beside_autocast", "backward-autocast"),
        ("rule_lost_assert", "assert-rewritten"),
        ("rule_stale_beside_late_hook", "late-hook"),
    ],
)
def test_rule_explains_the_counterpart(outcome, name, rule):
    assert [why["rule"] for why in outcome.case(f"{name}_mended")["explained"]] == [rule]


@pytest.mark.parametrize(
    ("name", "shown"), [("rule_intermittent", 7), ("rule_intermittent_after_a_good_run", 5)]
)
def test_intermittent_fault_has_its_rate_and_no_rule(outcome, name, shown):
    case = outcome.case(name)
    (finding,) = case["findings"]
    assert (finding["rate"], case["explained"]) == ({"shown": shown, "runs": 10}, [])
    assert f"it shows in {shown} of 10 runs" in outcome.stderr


def test_steady_fault_has_no_rate(outcome):
    assert outcome.case("rule_opaque_call")["findings"][0]["rate"] is None
