"""`doctor`, and the example of docs/backends.md."""

import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
GUIDE = (HERE.parents[1] / "docs" / "backends.md").read_text()


@pytest.fixture
def project(tmp_path):
    (tmp_path / "tiny_backend.py").write_text(re.search("```python\n(.*?)```", GUIDE, re.S)[1])
    return tmp_path


def test_first_table_shows_the_examples_fault(run, project):
    command = re.search(r"^\./branchsmith (sweep .*)", GUIDE, re.M)[1].split()
    outcome = run(*command, "-j1", cwd=project)
    assert outcome.status == 1
    assert re.search("```text\n(.*?)```", GUIDE, re.S)[1] in outcome.stdout


@pytest.mark.parametrize("flags", [(), ("--split", "--operators", "add,round,sin")])
def test_first_campaign_finds_the_examples_fault(run, project, flags):
    command = re.search(r"^\./branchsmith (fuzz .*)", GUIDE, re.M)[1].split()
    outcome = run(*command, *flags, "--seed", "1", "--runs", "30", "--json", "-j1", cwd=project)
    failing = [found for found in outcome.json["findings"] if found["fails"]]
    assert [(found["stage"], found["cause"]) for found in failing] == [("backend", ["round"])]


@pytest.mark.quick
def test_doctor_passes_the_example(run, project):
    command = re.search(r"^\./branchsmith (doctor .*)", GUIDE, re.M)[1].split()
    outcome = run(*command, "--json", cwd=project)
    assert (outcome.status, outcome.json["backends"][0]["works"]) == (0, True)
    assert {"torch", "cpu_capability", "gpus"} <= set(outcome.json["environment"])


def test_doctor_fails_a_wrong_backend(run):
    outcome = run("doctor", "--backend", "faults:off_by_one", PYTHONPATH=str(HERE))
    assert outcome.status == 2
    assert "no: result has another value" in outcome.stdout


def test_doctor_names_what_to_install(run, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['thunder'] = None")
    outcome = run("doctor", "--backend", "thunder", PYTHONPATH=str(tmp_path))
    assert outcome.status == 2
    assert re.search("fix: .* -m pip install lightning-thunder", outcome.stdout)
