"""Each way to install gives a working command and plugin, and leaves torch alone."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
import torch

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SCRIPT = "import torch\ntorch.compile(lambda x: x + 1, backend='eager')(torch.ones(2))\n"
WRONG = """import torch
def backend(graph, _):
    return lambda *inputs: [each + 1 for each in graph(*inputs)]
unused = 1
torch.compile(lambda x: x * 2, backend=backend)(torch.ones(2))
"""
SUITE = """import torch
def test_passes_but_differs():
    torch.compile(torch.neg, backend=lambda graph, _: lambda x: [x])(torch.ones(2))
"""


def call(*command, cwd, env=None, status=0):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def plain():
    """As a user's shell is: nothing of the checkout is in it."""
    path = [x for x in os.environ["PATH"].split(os.pathsep) if not Path(x).is_relative_to(ROOT)]
    kept = {k: v for k, v in os.environ.items() if k not in ("BRANCHSMITH_PYTHON", "PYTHONPATH")}
    return {**kept, "PATH": os.pathsep.join(path)}


@pytest.fixture(scope="module")
def distributions(tmp_path_factory, plain):
    folder = tmp_path_factory.mktemp("dist")
    call(ROOT / "ci" / "release", folder, cwd=folder, env=plain)
    return folder


@pytest.mark.parametrize("route", ["*manylinux*.whl", "*.tar.gz", "git"])
def test_route(route, request, plain, tmp_path):
    source = f"git+{ROOT.as_uri()}"
    if route != "git":
        (source,) = request.getfixturevalue("distributions").glob(route)
    # A new environment that sees this one's torch, but not the checkout's package.
    call(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "torch.pth").write_text(sysconfig.get_path("purelib"))
    programs, work = tmp_path / "env" / "bin", tmp_path / "empty"
    call(programs / "pip", "install", source, cwd=tmp_path, env=plain)
    assert not (site / "torch").exists()
    work.mkdir()

    def text_of(*arguments, status=0):
        return call(programs / "branchsmith", *arguments, cwd=work, env=plain, status=status)

    def branchsmith(*arguments, status=0):
        return json.loads(text_of(*arguments, "--json", status=status))

    assert text_of("--version").split()[-1] == metadata.version("branchsmith")
    assert "eager" in text_of("doctor", "--backend", "eager")
    assert "nested_branches" in text_of("constructs")
    text_of("generate", "--count", "2", "--out", "programs", "-j1")
    assert len(list(work.glob("programs/*.py"))) == 2

    fuzzed = branchsmith("fuzz", "--time", "3", "--operators", "add", "--focus", "operator", "-j1")
    assert fuzzed["stats"]["programs"] > 0
    assert fuzzed["environment"]["search"] == "guided"
    assert fuzzed["environment"]["torch"] == torch.__version__
    merged = branchsmith("merge", "branchsmith-out", "--out", "merged")
    assert merged["stats"]["programs"] == fuzzed["stats"]["programs"]
    swept = branchsmith("sweep", "--operators", "neg", "--dtypes", "int32", "-j1")
    assert [cell["verdict"] for cell in swept["operators"]] == ["agree"]

    (work / "script.py").write_text(SCRIPT)
    (work / "wrong.py").write_text(WRONG)
    assert branchsmith("blame", "wrong.py", status=1)["findings"][0]["blame"]["line"] == 5
    reduced = branchsmith("reduce", "wrong.py")["reduced"]["path"]
    assert "unused" not in (work / reduced).read_text()
    assert branchsmith("check", "script.py")["cases"][0]["verdict"] == "agree"
    text_of("graphs", "script.py", "--out", "graphs")
    assert json.loads((work / "graphs" / "manifest.json").read_text())["frames"]
    assert branchsmith("bench", "script.py", "--time", "1")["benchmarks"]
    assert branchsmith("report")["findings"] == []
    (work / "test_it.py").write_text(SUITE)
    pytest_ = (programs / "python", "-m", "pytest", "--branchsmith")
    assert "1 failed, 1 passed" in call(*pytest_, cwd=work, env=plain, status=1)
    shutil.rmtree(tmp_path / "env")
