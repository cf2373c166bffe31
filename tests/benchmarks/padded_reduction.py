"""How far `reduce` takes scripts that have been padded to 200 lines.

Usage: PYTHON padded_reduction.py SCRIPT...

The padding is live: helpers, classes and a chain of computations that is spread over the compiled
function and the top level, and whose results are printed. Blank lines are not counted.
"""

import ast
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DRIVER = os.environ.get("BRANCHSMITH_DRIVER") or Path(__file__).parents[2] / "branchsmith"
LINES = 200

DEFINITIONS = (
    "def helper_{n}(value, gain=2):\n"
    "    scaled = value * gain\n    return scaled.clamp(-{n} - 1, 9)",
    "class Stage_{n}:\n    def __init__(self, shift):\n        self.shift = shift\n"
    "    def __call__(self, value):\n        return value - self.shift\n"
    "helper_{n} = Stage_{n}({n})",
)
LINKS = (
    "{new} = helper_{n}({old}) + {earlier}",
    "{new} = torch.maximum({old}, {earlier}) / 2",
    "{new} = {old}\nfor pad_i in range(2):\n    {new} = {new} + pad_i",
    "if PAD_OPTIONS['on']:\n    {new} = helper_{n}({old})\nelse:\n    {new} = {earlier}",
    "{new} = [{old}, {earlier}][0].abs()",
)


def count(source):
    return sum(bool(line.strip()) for line in source.splitlines())


def compiled_function(tree):
    names = {
        ast.unparse(call.args[0])
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "torch.compile" and call.args
    }
    return next(
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        and (
            node.name in names
            or any("torch.compile" in ast.unparse(d) for d in node.decorator_list)
        )
    )


def spread(chain, block, rng):
    """Keeps the order of both, and the block's last statement last."""
    places = sorted(rng.randrange(len(block)) for _ in chain)
    for place, statement in reversed(list(zip(places, chain, strict=True))):
        block.insert(place, statement)


def padded(source, links):
    rng, tree = random.Random(0), ast.parse(source)
    function = compiled_function(tree)
    head = "import torch, types\nPAD_OPTIONS = {'on': True}\nPAD_LOG = types.SimpleNamespace()\n"
    head += "\n".join(DEFINITIONS[n % 2].format(n=n) for n in range(10))
    for block, prefix, length in ((function.body, "pad", links), (tree.body, "outer", 12)):
        text = f"{prefix}_0 = torch.arange(3.0)\n"
        for i in range(length):
            old, new, earlier = (f"{prefix}_{x}" for x in (i, i + 1, rng.randint(0, i)))
            text += rng.choice(LINKS).format(n=i % 10, old=old, new=new, earlier=earlier) + "\n"
        spread(ast.parse(f"{text}PAD_LOG.{prefix} = {prefix}_{length}").body, block, rng)
    return f"{head}\n{ast.unparse(tree)}\nprint(PAD_LOG)\n"


def main():
    for script in map(Path, sys.argv[1:]):
        source = script.read_text()
        text = next(x for links in range(LINES) if count(x := padded(source, links)) >= LINES)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "padded.py").write_text(text)
            start = time.monotonic()
            done = subprocess.run(
                [DRIVER, "reduce", "padded.py", "--json"],
                cwd=folder,
                capture_output=True,
                text=True,
            )
        if done.returncode != 0:
            print(f"{script.stem}: {done.stderr.splitlines()[-1]}", flush=True)
            continue
        lines = json.loads(done.stdout)["reduced"]["lines"]
        print(
            f"{script.stem}: {count(source)} lines, padded {count(text)}, reduced {lines}"
            f" ({lines / count(source):.2f}) in {time.monotonic() - start:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
