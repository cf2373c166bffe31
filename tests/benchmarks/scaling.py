"""How the time of `check` grows with ten times the input, for each kind of input that has a limit.

python tests/benchmarks/scaling.py [KIND...]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from nbformat import v4

from branchsmith.driver import PROGRAM

RIGHT = "import torch\nstep = torch.compile(lambda x, state=None: x * 2, backend='eager')\n"
# A finding takes the script through everything that reads its text.
WRONG = RIGHT.replace("'eager'", "lambda graph, _: lambda x: [graph(x)[0] + 1]")
CALL = "step(torch.ones(2))\n"


def notebook(cells):
    sources = [RIGHT, *(f"%time x{n} = {n}" for n in range(cells)), CALL]
    return v4.writes(v4.new_notebook(cells=list(map(v4.new_code_cell, sources))))


def functions(count):
    return "".join(f"def f{n}(x):\n    return x + {n} if x else [x]\n" for n in range(count))


# The smaller size, and the script of a size.
KINDS = {
    "functions": (5_000, lambda n: WRONG + functions(n) + CALL),
    "cells": (2_000, notebook),
    "calls": (1_000, lambda n: f"{RIGHT}for n in range({n}): step(torch.ones(2) + n)"),
    "megabytes": (100, lambda n: f"{RIGHT}for _ in range({n}): step(torch.rand(250_000))"),
    "nesting": (
        5_000,
        lambda n: f"{RIGHT}s = []\nfor _ in range({n}): s = [s]\nstep(torch.ones(2), s)",
    ),
    "output": (100, lambda n: f"{RIGHT}for _ in range({n} * 10_000): print('x' * 99)\n{CALL}"),
}


def cpu_seconds(source):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.ipynb" if source.startswith("{") else "script.py")
        script.write_text(source)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [PROGRAM, "check", script, "--python", sys.executable]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


for kind in sys.argv[1:] or KINDS:
    size, source_of = KINDS[kind]
    empty, small, large = (cpu_seconds(source_of(n)) for n in (1, size, 10 * size))
    print(
        f"{kind:10} 1: {empty:.1f} s, {size}: {small:.1f} s, {10 * size}: {large:.1f} s;"
        f" {(large - empty) / max(small - empty, 0.1):.1f} times the added cost",
        flush=True,
    )
