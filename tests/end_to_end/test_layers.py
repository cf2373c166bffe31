"""ci/layers fires on each kind of dependency that points the wrong way."""

import subprocess
from pathlib import Path

import pytest

LAYERS = Path(__file__).parents[2] / "ci" / "layers"


def check(tree, files):
    for folder in ("backends", "generators", "harness/explore", "harness/worker/native", "oracles"):
        (tree / folder).mkdir(parents=True)
    for folder in ("backends/frontends", "harness/triage", "harness/worker/standalone"):
        (tree / folder).mkdir()
    for file, line in files.items():
        (tree / file).parent.mkdir(parents=True, exist_ok=True)
        (tree / file).write_text(line + "\n")
    return subprocess.run([LAYERS, tree], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("file", "line", "status"),
    [
        ("harness/a.cc", '#include "generators/ir/ir.h"', 0),
        ("backends/a.py", "from branchsmith.backends import compat", 0),
        ("generators/a.cc", '#include "oracles/trace/event.h"', 1),
        ("oracles/a.h", '#include "harness/error.h"', 1),
        ("oracles/a.cc", "#include <fstream>", 1),
        ("backends/a.py", "    from branchsmith.worker import child", 1),
        ("backends/a.py", "from ..worker import child", 1),
        ("backends/README.md", "import branchsmith", 0),
        ("backends/a.py", "import os, branchsmith.worker", 1),
        ("backends/a.py", "importlib.import_module('branchsmith.worker')", 1),
        ("harness/a.cc", "#include <ATen/core/Tensor.h>", 1),
        ("harness/a.cc", "#include <oracles/tensors/values.h>", 1),
        ("generators/constructs/tensors/a.cc", "#include <ATen/core/Tensor.h>", 1),
        ("generators/a.cc", "#include <fstream>", 1),
        ("harness/worker/native/a.cc", "#include <ATen/core/Tensor.h>", 0),
        ("harness/worker/native/a.cc", "#include <fmt/format.h>", 1),
        ("harness/explore/a.cc", '#include "harness/files.h"', 1),
        ("harness/worker/standalone/a.py", "from branchsmith.worker.runtime import script", 1),
        ("harness/cli/a.cc", 'if (name == "thunder") return;', 1),
        ("backends/targets/a.py", 'name = "thunder"', 0),
    ],
)
def test_rule(tmp_path, file, line, status):
    done = check(tmp_path, {file: line})
    assert (done.returncode, line in done.stderr) == (status, status == 1)


@pytest.mark.parametrize(("header", "status"), [("files.h", 0), ("check/check.h", 1)])
def test_circle(tmp_path, header, status):
    files = {
        "harness/check/check.cc": '#include "harness/report/text.h"',
        "harness/report/text.cc": '#include "harness/error.h"',
        "harness/error.h": f'#include "harness/{header}"',
    }
    done = check(tmp_path, files)
    assert (done.returncode, "circle" in done.stderr) == (status, status == 1)


@pytest.mark.parametrize(
    "files",
    [
        {"oracles/a/a.cc": '#include "oracles/b/b.h"', "oracles/b/b.h": '#include "oracles/a/a.h"'},
        {
            "backends/a/a.py": "from branchsmith.backends.b import b",
            "backends/b/b.py": "from branchsmith.backends.a import a",
        },
    ],
)
def test_circle_within_a_top_folder(tmp_path, files):
    assert "circle" in check(tmp_path, files).stderr
