"""The pytest plugin and assert_same."""

import re
import subprocess
import sys
from pathlib import Path

import faults
import pytest
import torch

import branchsmith

SUITE = """\
import faults, multiprocessing, pytest, torch

@pytest.mark.xdist_group("one")
@pytest.mark.parametrize("backend", ["eager", faults.off_by_one], ids=["right", "wrong"])
def test_shape(backend):
    assert torch.compile(lambda x: x * 2, backend=backend)(torch.ones(2)).shape == (2,)

@pytest.mark.no_branchsmith
def test_left_out():
    torch.compile(lambda x: x * 3, backend=faults.off_by_one)(torch.ones(2))

def test_in_a_child():
    child = multiprocessing.get_context("fork").Process(target=test_shape, args=("eager",))
    child.start()
    child.join()

def test_without_compiling():
    pass
"""


@pytest.mark.parametrize("options", [[], ["-n1", "--dist=loadgroup"]], ids=["alone", "xdist"])
def test_plugin_checks_the_calls_of_a_passing_suite(environment, tmp_path, options):
    (tmp_path / "test_suite.py").write_text(SUITE)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--branchsmith", "--junitxml=report.xml", *options],
        cwd=tmp_path,
        env={**environment, "PYTHONPATH": str(Path(__file__).parent)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert "1 failed, 7 passed" in done.stdout
    assert re.search(r"FAILED test_suite.py::test_shape\[wrong](@one)?\[branchsmith]", done.stdout)
    assert max(map(int, re.findall(r"(\d+)%]", done.stdout))) == 100
    assert "compiled  float32(2,) [3, 3]" in done.stdout
    assert 'failures="1"' in (tmp_path / "report.xml").read_text()


def test_assert_same_passes_and_then_sees_a_wrong_gradient(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x = torch.randn(5, requires_grad=True)

    def scaled(x, factor=1):
        return x.sin() * factor

    calls = (x, (x, 2), branchsmith.Call(x, factor=3))
    branchsmith.assert_same(scaled, *calls, backend="aot_eager")
    assert x.grad is None
    with pytest.raises(AssertionError, match="gradient has another value"):
        branchsmith.assert_same(scaled, *calls, backend=faults.scales_gradient)
