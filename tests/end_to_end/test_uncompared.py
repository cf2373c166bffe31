"""Faults in places that are easily passed over are found, and what is passed over is named."""

import pytest
from conftest import version_of
from counterparts import assert_differs_reproducibly, check_with_counterparts, names

UNORDERED = """\
import torch
torch.compile(lambda x: {x.sin(), 1}, backend="eager")(torch.ones(3))
"""
LARGE_PACKAGE = """\
import torch
steps = torch.zeros(1)
def step(x):
    steps.add_(1)
    return x.sin() if x.dim() else far0()
"""
USES_PACKAGE = """\
import torch, {package}
def spoils(graph, _):
    return lambda *inputs: graph(*(each.clone() for each in inputs))
torch.compile({package}.step, backend={backend})(torch.ones(3))
"""


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unseen")
    (folder / "unordered.py").write_text(UNORDERED)
    return check_with_counterparts(run, folder, "unseen")


@pytest.mark.parametrize("name", names("unseen"))
def test_finds_the_fault(outcome, name):
    if name == "unseen_generator" and version_of("torch") <= (2, 10):
        pytest.skip("Dynamo leaves the function to eager")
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


@pytest.fixture(scope="module")
def packages(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    chain = "".join(f"def far{n}():\n    return far{n + 1}\n" for n in range(1000))
    for package in ("checked_out", "installed"):
        (folder / package).mkdir()
        (folder / package / "__init__.py").write_text(LARGE_PACKAGE + chain)
        for suffix, backend in (("", "'eager'"), ("_spoilt", "spoils")):
            script = USES_PACKAGE.format(package=package, backend=backend)
            (folder / f"uses_{package}{suffix}.py").write_text(script)
    (folder / "installed-1.dist-info").mkdir()
    (folder / "installed-1.dist-info/RECORD").write_text("installed/__init__.py,,\n")
    return run("check", *folder.glob("*.py"), "--json")


def test_compares_the_near_globals_of_a_large_package_and_names_the_rest(packages):
    assert packages.case("uses_checked_out")["not_compared"] == [
        "the globals of the farther functions and classes of checked_out"
    ]
    (finding,) = packages.case("uses_checked_out_spoilt")["findings"]
    assert finding["differs"] == "steps"


def test_an_installed_package_is_a_library_in_any_folder(packages):
    case = packages.case("uses_installed")
    assert (case["verdict"], case["not_compared"]) == ("agree", [])
