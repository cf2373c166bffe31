"""`generate` and `fuzz`."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, needs_live_bugs

HERE = str(Path(__file__).parent)
SEED = "1"
MODES = ("--seed", SEED, "--focus", "postprocessing_mode", "--without", "state,calls")


@pytest.fixture(scope="module")
def generated(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    assert run("generate", *MODES, "--count", "10", "--out", folder, "-j2").status == 0
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.quick
def test_generate_writes_distinct_programs_that_need_no_branchsmith(generated):
    assert len(set(generated.values())) == 10
    for name, source in generated.items():
        compile(source, name, "exec")
        assert "torch.compile" in source
        assert "import branchsmith" not in source


@needs_live_bugs
def test_finds_a_wrong_result_in_torch_among_the_programs_that_generate_writes(run, generated):
    outcome = run("fuzz", *MODES, "--runs", "10", "--unguided", "--json", "-j1")
    # These are bugs of function modes, which the shipped list has.
    assert (outcome.status, {found["known"] for found in outcome.json["findings"]}) == (0, {True})
    assert [case["path"] for case in outcome.json["cases"]] == sorted(generated)
    assert {case["verdict"] for case in outcome.json["cases"]} == {"agree", "differ"}
    finding = next(found for found in outcome.json["findings"] if found["oracle"] == "outputs")
    assert (finding["stage"], finding["confirmed"]) == ("capture", True)
    reduced = Path(finding["file"])
    original = reduced.with_name("program.py").read_text()
    assert original in generated.values()
    assert len(reduced.read_text()) < len(original)
    assert subprocess.run([sys.executable, finding["repro"]]).returncode == 1


def fuzz(run, backend, *more, **variables):
    arguments = ("fuzz", "--seed", SEED, "--backend", f"faults:{backend}", "--json", "-j1", *more)
    return run(*arguments, PYTHONPATH=HERE, **variables)


def test_wrong_operator_is_the_backends(run):
    findings = fuzz(run, "adds_into_subtracts", "--runs=4", "--operators=add,mul").json["findings"]
    assert ("outputs", "backend", True) in [(f["oracle"], f["stage"], f["fails"]) for f in findings]


def test_goes_on_after_a_crash(run):
    outcome = fuzz(run, "aborts", "--runs", "4")
    (finding,) = outcome.json["findings"]
    assert (outcome.status, outcome.json["stats"]["programs"]) == (1, 4)
    assert "SIGABRT" in finding["title"]
    assert finding["programs"] > 1


def alive(pids):
    return [pid for pid in pids.read_text().split() if Path("/proc", pid).exists()]


def test_goes_on_after_a_hang_and_leaves_no_process(run, tmp_path):
    pids = tmp_path / "pids"
    outcome = fuzz(run, "sleeps", "--runs", "2", "--timeout", "3", PLANTED_PIDS=str(pids))
    (finding,) = outcome.json["findings"]
    assert (outcome.status, outcome.json["stats"]["programs"]) == (1, 2)
    assert ("hangs" in finding["title"], finding["remark"]) == (True, "")
    assert alive(pids) == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_driver(environment, tmp_path, how):
    pids = tmp_path / "pids"
    variables = {
        **environment,
        "PYTHONPATH": HERE,
        "PLANTED_PIDS": str(pids),
        "TMPDIR": str(tmp_path),
    }
    command = [PROGRAM, "fuzz", "--seed", SEED, "--backend", "faults:sleeps", "-j1"]
    # A suite that runs in the background inherits an ignored SIGINT, and the driver respects that.
    heeding = ["env", "--default-signal=INT"]
    with subprocess.Popen([*heeding, *command], env=variables, cwd=tmp_path) as driver:
        while driver.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.1)
        assert alive(pids)
        driver.send_signal(how)
        driver.wait(timeout=45)
    deadline = time.monotonic() + 30
    while alive(pids) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert alive(pids) == []


def test_backend_that_declines_everything_is_not_a_pass(run):
    outcome = fuzz(run, "declines", "--runs", "3")
    assert (outcome.status, outcome.json["findings"]) == (2, [])


def test_state_that_a_backend_leaves_behind_spoils_no_later_program(run):
    programs = ("--focus", "inner_gradient", "--without", "control,overrides,state,calls")
    outcome = fuzz(run, "leaves_a_dual_level_open", *programs, "--runs", "8")
    reasons = {case["why"].partition(":")[0] for case in outcome.json["cases"] if case["why"]}
    assert reasons == {"the backend declined a graph"}
