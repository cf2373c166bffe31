"""How the time of `check` grows with ten times the input, for each kind of input that has a limit.

python tests/benchmarks/scaling.py [KIND...]
"""

import os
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
    "differing": (10, lambda n: f"{WRONG}step(torch.rand({n} * 250_000))"),
    "nesting": (
        5_000,
        lambda n: f"{RIGHT}s = []\nfor _ in range({n}): s = [s]\nstep(torch.ones(2), s)",
    ),
    "output": (100, lambda n: f"{RIGHT}for _ in range({n} * 10_000): print('x' * 99)\n{CALL}"),
}


def cost(source):
    """CPU seconds, and the resident megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.ipynb" if source.startswith("{") else "script.py")
        script.write_text(source)
        command = [PROGRAM, "check", script, "--python", sys.executable]
        with open(Path(folder, "log"), "w+") as log:
            child = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            _, status, usage = os.wait4(child.pid, 0)
            log.seek(0)
            assert os.waitstatus_to_exitcode(status) in (0, 1), log.read()
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


for kind in sys.argv[1:] or KINDS:
    size, source_of = KINDS[kind]
    (empty, small, large), memory = zip(
        *(cost(source_of(n)) for n in (1, size, 10 * size)), strict=True
    )
    print(
        f"{kind:10} 1: {empty:.1f} s, {size}: {small:.1f} s, {10 * size}: {large:.1f} s;"
        f" {(large - empty) / max(small - empty, 0.1):.1f} times the added cost;"
        f" {memory[1]:.0f} MB and {memory[2]:.0f} MB",
        flush=True,
    )
