"""Runs the built program. Starting a worker takes seconds, so tests share runs where they can."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import pytest

import branchsmith

PROGRAM = Path(branchsmith.__file__).parent / "bin" / "branchsmith"


def version_of(package):
    return tuple(map(int, metadata.version(package).split(".")[:2]))


needs_live_bugs = pytest.mark.skipif(
    version_of("torch") > (2, 14), reason="shows bugs of torch that later versions have fixed"
)


def skip_on_torch_2_7(is_affected=True):
    """Its Dynamo captures less, and it lacks settings that tests use, such as guard_filter_fn."""
    if is_affected and version_of("torch") < (2, 8):
        pytest.skip("needs torch 2.8")


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.stdout, f"exit status {self.status}\n{self.stderr}"
        return json.loads(self.stdout)

    def case(self, name):
        (case,) = (case for case in self.json["cases"] if Path(case["path"]).stem == name)
        findings = [found for found in self.json["findings"] if found["path"] == case["path"]]
        return {**case, "findings": findings}


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB")}
    cache = tmp_path_factory.mktemp("inductor")
    return {
        "BRANCHSMITH_PYTHON": sys.executable,
        **inherited,
        "TORCHINDUCTOR_CACHE_DIR": str(cache),
    }


@pytest.fixture(scope="session")
def run(environment, tmp_path_factory):
    def run(*arguments, cwd=None, stdin=subprocess.DEVNULL, preexec_fn=None, **variables):
        done = subprocess.run(
            [PROGRAM, *arguments],
            cwd=cwd or tmp_path_factory.mktemp("run"),
            env={**environment, **variables},
            stdin=stdin,
            capture_output=True,
            text=True,
            preexec_fn=preexec_fn,
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run
