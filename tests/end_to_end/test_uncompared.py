"""Faults in places that are easily passed over are found, and what is passed over is named."""

import pytest
from counterparts import assert_differs_reproducibly, check_with_counterparts, names

UNORDERED = """\
import torch
torch.compile(lambda x: {x.sin(), 1}, backend="eager")(torch.ones(3))
"""


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unseen")
    (folder / "unordered.py").write_text(UNORDERED)
    return check_with_counterparts(run, folder, "unseen")


@pytest.mark.parametrize("name", names("unseen"))
def test_finds_the_fault(outcome, name):
    assert_differs_reproducibly(outcome.case(name))


@pytest.mark.parametrize("name", names("unseen"))
def test_counterpart_agrees(outcome, name):
    case = outcome.case(f"{name}_mended")
    assert case["verdict"] == "agree", case["text"]


@pytest.mark.parametrize("name", ["unseen_generator", "unseen_beside_the_backends_notes"])
def test_leaves_nothing_out(outcome, name):
    assert outcome.case(f"{name}_mended")["not_compared"] == []


def test_runs_only_the_handlers_that_are_still_registered(outcome):
    assert outcome.case("unseen_exit_handler_mended")["calls"] == 1


def test_names_the_members_of_a_set_that_it_cannot_pair(outcome):
    (omission,) = outcome.case("unordered")["not_compared"]
    assert omission.startswith("result.<other members>")
