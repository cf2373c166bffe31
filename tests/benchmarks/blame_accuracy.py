"""Puts each faulty function into the middle of a model, and counts how often `blame` is right.

Usage: PYTHON blame_accuracy.py OUT SCRIPT...

A script with a `# /// fault` header is planted in Inductor while it is checked. Any other shows a
real bug. The line is right if it lies in a function of the script, and not in the model around it.
Results that are in OUT already are only counted.
"""

import json
import subprocess
import sys
from pathlib import Path

from planted_inductor import environment_with

from branchsmith.driver import PROGRAM

# 20 blocks of 5 operators. Those after the script's function read its result.
MODEL = """import torch


class Block(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = torch.nn.Linear(8, 8).requires_grad_(False)

    def forward(self, state):
        hidden = self.linear(state).tanh()
        return (hidden * 0.5 + state).sin()


class Model(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function, self.state = function, torch.ones(2, 8)
        self.before = torch.nn.Sequential(*(Block() for _ in range(10)))
        self.after = torch.nn.Sequential(*(Block() for _ in range(10)))

    def forward(self, *args, **kwargs):
        state = self.before(self.state)
        result = self.function(*args, **kwargs)
        first = torch.utils._pytree.tree_leaves(result)[0].detach()
        self.state = self.after(state + first.flatten()[:1].ne(0))
        return result


def compile_in_model(function, **options):
    with torch.random.fork_rng():
        return torch.compile(Model(function), **options)


"""


def blame(script, folder):
    result = folder / "result.json"
    if not result.exists():
        source = script.read_text()
        folder.mkdir(parents=True, exist_ok=True)
        model = folder / "model.py"
        model.write_text(MODEL + source.replace("torch.compile(", "compile_in_model("))
        faults = [script] if "# /// fault" in source else []
        command = [PROGRAM, "blame", model, "--out", folder, "--json"]
        done = subprocess.run(command, env=environment_with(faults), stdout=subprocess.PIPE)
        result.write_bytes(done.stdout)
    findings = json.loads(result.read_text())["findings"]
    return findings[0]["blame"] if findings else None


def main(out, *scripts):
    shown = right = wrong_and_certain = mended = 0
    for script in map(Path, scripts):
        found = blame(script.resolve(), Path(out, script.stem).resolve())
        if found is None:
            print(f"{script.stem}: does not show in the model", flush=True)
            continue
        is_right = found["line"] > MODEL.count("\n")
        is_certain = found["line"] > 0 and not any("not certain" in x for x in found["limits"])
        shown, right, mended = shown + 1, right + is_right, mended + bool(found["workaround"])
        wrong_and_certain += is_certain and not is_right
        words = ["right" if is_right else "wrong" if found["line"] else "no line"]
        words += ["certain"] * is_certain + ["mended"] * bool(found["workaround"])
        print(f"{script.stem}: {', '.join(words)}: {found['component']}", flush=True)
    print(f"of {shown}: {right} right, {wrong_and_certain} wrong and certain, {mended} mended")


if __name__ == "__main__":
    main(*sys.argv[1:])
