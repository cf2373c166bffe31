"""What needs a GPU."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ASK = "import sys, torch; sys.exit(not torch.cuda.is_available())"

ON_GPU = """
import torch
@torch.compile
def step(x, w):
    h = torch.nn.functional.dropout((x @ w).relu(), 0.25)
    return h.softmax(-1) * 2 if h.sum() > 0 else h
w = torch.randn(64, 64, device="cuda", requires_grad=True)
for rows in (32, 32, 48):
    step(torch.randn(rows, 64, device="cuda"), w).square().sum().backward()
"""


@pytest.fixture(scope="module")
def has_gpu():
    return subprocess.run([sys.executable, "-c", ASK]).returncode == 0


@pytest.fixture
def gpu(has_gpu):
    if not has_gpu:
        pytest.skip("there is no GPU")


def test_absent_device_is_a_one_line_error(run):
    outcome = run("fuzz", "--device", "cuda:99", "-j1")
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
    assert "cannot use the device 'cuda:99'" in outcome.stderr


def test_scripts_agree_on_either_device(gpu, run, tmp_path):
    (tmp_path / "on_gpu.py").write_text(ON_GPU)
    outcome = run("check", tmp_path / "on_gpu.py", HERE / "correct" / "nested_ifs.py", "--json")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["agree", "agree"]


def test_planted_fault_is_found_in_programs_on_the_gpu(gpu, run):
    arguments = ("--device", "cuda", "--seed", "1", "--runs", "12", "--focus", "arithmetic")
    backend = ("--backend", "faults:adds_into_subtracts")
    outcome = run("fuzz", *arguments, *backend, "--json", "-j2", PYTHONPATH=str(HERE))
    finding = next(found for found in outcome.json["findings"] if found["fails"])
    assert (finding["stage"], finding["confirmed"], finding["remark"]) == ("backend", True, "")
    assert '.to("cuda")' in Path(finding["file"]).read_text()
