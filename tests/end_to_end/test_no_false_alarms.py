"""The scripts in correct/ agree, each for the right reason."""

from pathlib import Path

import pytest
from conftest import skip_on_torch_2_7

CORRECT = Path(__file__).with_name("correct")


@pytest.fixture(scope="module")
def outcome(run):
    return run("check", CORRECT, "--json")


@pytest.mark.parametrize("name", sorted(path.stem for path in CORRECT.glob("*.py")))
def test_agrees(outcome, name):
    skip_on_torch_2_7(name in ("behind_a_decorator", "flex_attention"))
    case = outcome.case(name)
    assert case["verdict"] == "agree", case["text"]


def test_agreement_exits_0(outcome):
    skip_on_torch_2_7()
    assert outcome.status == 0


@pytest.mark.parametrize(
    ("name", "graphs"), [("nested_ifs", 5), ("sin_then_branch", 3), ("add_into_mul", 2)]
)
def test_counts_graphs(outcome, name, graphs):
    case = outcome.case(name)
    assert (case["graphs"], case["unreached_branches"]) == (graphs, 0)


@pytest.mark.parametrize(
    ("name", "reason", "rule"),
    [
        ("training_step", "rounding", ""),
        ("decision_on_rounding", "rounding", "decision"),
        ("unreadable_objects", "nondeterministic", ""),
        ("cache_layout", "layout", "inner"),
        ("finalizer", "documented", "object-lifetime"),
        ("intended", "documented", "opted-in"),
        ("intended", "documented", "assert-rewritten"),
        ("intended", "documented", "late-hook"),
        ("other_arm", "documented", "control-flow-limits"),
        ("order_of_ties", "undefined", ""),
        ("set_order", "documented", "set-order"),
        ("several_rules_in_one_call", "documented", "is-compiling"),
        ("several_rules_in_one_call", "documented", "lru-cache"),
        ("several_rules_in_one_call", "documented", "numpy-random"),
        ("numpy_random", "documented", "numpy-random"),
        ("rebound_defaults", "documented", "rebound-defaults"),
        ("unused_gradient", "documented", "zero-gradient"),
    ],
)
def test_gives_the_reason(outcome, name, reason, rule):
    skip_on_torch_2_7(name == "rebound_defaults")
    assert (reason, rule) in [
        (why["reason"], why["rule"]) for why in outcome.case(name)["explained"]
    ]


def test_names_what_was_not_compared(outcome):
    omissions = outcome.case("unreadable_objects")["not_compared"]
    named = {omission.partition(":")[0] for omission in omissions}
    assert named == {
        *("box.lock", "box.file", "box.wide", "box.meta", "box.opaque"),
        "the deepest part of a very large graph of objects",
    }


def test_counts_only_outermost_calls(outcome):
    assert outcome.case("ways_to_compile")["calls"] == 7


def test_reports_the_recompile_limit(outcome):
    (note,) = outcome.case("recompile_limit")["notes"]
    assert "hit the recompile limit in call 9" in note
