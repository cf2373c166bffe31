"""No process forks once it has started CUDA. A stub driver shows that without a GPU."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from conftest import PROGRAM

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not torch.version.cuda, reason="needs a CUDA build: ci/matrix cuda"),
]

HERE = Path(__file__).parent
STEP = """import torch
x = torch.randn(8, requires_grad=True)
torch.compile(lambda x: (x.sin() * 2).sum())(x).backward()
"""
COMMANDS = {
    "check": ("check", "step.py"),
    "fuzz": ("fuzz", "--runs", "3", "--seed", "1", "--focus", "arithmetic", "-j1"),
    "graphs": ("graphs", "step.py"),
    "bench": ("bench", "step.py", "--backend", "aot_eager", "--time", "1"),
    "doctor": ("doctor",),
}


@pytest.fixture
def stub(tmp_path):
    """The variables that put it in place."""
    driver = tmp_path / "libcuda.so.1"
    source = HERE / "stub_cuda_driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", driver], check=True)
    shutil.copy(driver, tmp_path / "libnvidia-ml.so.1")
    (tmp_path / "step.py").write_text(STEP)
    folders = filter(None, (str(tmp_path), os.environ.get("LD_LIBRARY_PATH")))
    return {"LD_LIBRARY_PATH": os.pathsep.join(folders), "STUB_CUDA_LOG": str(tmp_path / "log")}


def events(stub):
    return set(Path(stub["STUB_CUDA_LOG"]).read_text().split())


@pytest.mark.parametrize("command", COMMANDS)
def test_command_works_and_never_forks_after_the_start(run, stub, tmp_path, command):
    outcome = run(*COMMANDS[command], cwd=tmp_path, **stub)
    assert outcome.status == 0, outcome.stdout + outcome.stderr
    assert events(stub) == {"start"}


def test_script_runs_before_cuda_starts(run, stub, tmp_path):
    is_unstarted = "ctypes.CDLL('libcuda.so.1').cuDeviceGetCount(None) == 3"
    (tmp_path / "step.py").write_text(f"import ctypes\nassert {is_unstarted}\n{STEP}")
    assert run("check", "step.py", cwd=tmp_path, **stub).status == 0


def test_reproducer_never_forks_after_the_start(run, stub, tmp_path):
    arguments = ("step.py", "--backend", "faults:doubles", "--json")
    variables = {**stub, "PYTHONPATH": str(HERE)}
    (finding,) = run("check", *arguments, cwd=tmp_path, **variables).json["findings"]
    command = [sys.executable, finding["repro"]]
    assert subprocess.run(command, cwd=tmp_path, env=os.environ | variables).returncode == 1
    assert events(stub) == {"start"}


def test_early_start_is_noticed(environment, stub, tmp_path):
    package = shutil.copytree(PROGRAM.parents[1], tmp_path / "planted" / "branchsmith")
    with open(package / "worker" / "server" / "extension.py", "a") as module:
        module.write("torch.__config__.show()\n")
    command = [package / "bin" / "branchsmith", "check", "step.py"]
    done = subprocess.run(command, cwd=tmp_path, env=environment | stub, capture_output=True)
    assert done.returncode == 2
    assert b"has started CUDA" in done.stderr
