"""A new target and a new oracle are each one file, added here to a copy of the package."""

import json
import shutil
import subprocess
import sys

import pytest
from conftest import PROGRAM

SCRIPT = "import torch\ntorch.compile(lambda x: x.expand(2, 2), backend='eager')(torch.ones(2))\n"
TARGET = '''"""Doubles every result. Its name is no reason to take it for Inductor."""

# /// target
# [inductor-toy]
# is_in_torch = false
# devices = ["cpu"]
# ///


def make(name, setting):
    return lambda graph, _: lambda *inputs: [2 * result for result in graph(*inputs)]


def warm_up(setting, keep):
    return {"toy": "warm"}
'''
ORACLE = """#include "oracles/oracle.h"

namespace branchsmith::oracles {

const OracleRegistration kExpandedOracle({
    .name = "expanded",
    .concern = Concern::kResults,
    .judge_event = [](const EventPair& pair) {
      std::vector<Evidence> found;
      for (const TensorInfo& tensor : pair.compiled.after.tensors) {
        if (std::ranges::count(tensor.strides, 0) > 0) found.push_back({.title = "a stride is 0"});
      }
      return found;
    }});

}
"""


@pytest.fixture
def check_with(environment, tmp_path):
    def check_with(file, source, *arguments):
        package = shutil.copytree(PROGRAM.parents[1], tmp_path / "copy" / "branchsmith")
        (package / file).parent.mkdir(exist_ok=True)
        (package / file).write_text(source)
        (tmp_path / "script.py").write_text(SCRIPT)
        command = [package / "bin" / "branchsmith", "check", "script.py", "--json", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 1, done.stderr
        return json.loads(done.stdout)

    return check_with


def test_toy_target_is_run_located_and_bundled(check_with, tmp_path):
    report = check_with("backends/targets/toy.py", TARGET, "--backend", "inductor-toy")
    (finding,) = report["findings"]
    assert report["environment"]["toy"] == "warm"
    assert [stage["backend"] for stage in finding["stages"]] == ["eager", "inductor-toy"]
    shutil.rmtree(tmp_path / "copy")
    replay = subprocess.run([sys.executable, finding["repro"]], capture_output=True, text=True)
    assert "The difference is still there." in replay.stdout


@pytest.mark.slow
def test_toy_oracle_fires(check_with):
    (finding,) = check_with("sources/oracles/expanded/expanded.cc", ORACLE)["findings"]
    assert (finding["oracle"], finding["title"]) == ("expanded", "a stride is 0")
