"""ci/layers fires on each kind of dependency that points the wrong way."""

import subprocess
from pathlib import Path

import pytest

LAYERS = Path(__file__).parents[2] / "ci" / "layers"


@pytest.mark.parametrize(
    ("file", "line", "status"),
    [
        ("harness/a.cc", '#include "generators/ir.h"', 0),
        ("backends/a.py", "from branchsmith.backends import compat", 0),
        ("generators/a.cc", '#include "oracles/event.h"', 1),
        ("oracles/a.h", '#include "harness/error.h"', 1),
        ("oracles/a.cc", "#include <fstream>", 1),
        ("backends/a.py", "    from branchsmith.worker import child", 1),
        ("backends/a.py", "from ..worker import child", 1),
        ("harness/a.cc", "#include <ATen/core/Tensor.h>", 1),
    ],
)
def test_rule(tmp_path, file, line, status):
    for folder in ("backends", "generators", "harness", "oracles"):
        (tmp_path / folder).mkdir()
    (tmp_path / file).write_text(line + "\n")
    done = subprocess.run([LAYERS, tmp_path], capture_output=True, text=True)
    assert (done.returncode, line in done.stderr) == (status, status == 1)
