"""Plants faults one at a time in the results and gradients of scripts that agree, and counts how
many are caught: a flipped sign, one element zeroed, a NaN, and a factor just above the resolution.

Usage: PYTHON sensitivity.py [--groups harmless,gpt,pretrained] [--scripts N] [--each N] [--seed S]

`pretrained` needs transformers.
"""

import argparse
import collections
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from branchsmith.driver import PROGRAM

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
MODELS = ROOT / "tests/models"
HARMLESS = [ROOT / "corpus/benign", ROOT / "corpus/documented", ROOT / "tests/end_to_end/correct"]
PRETRAINED = (["distilgpt2", "t5", "distilbert", "resnet18"], ["infer", "train"], ["float32"])
GPTS = [["--steps=1", "--layers=4"], ["--steps=2", "--layers=1"]]
GROUPS = {
    "harmless": [(path, []) for folder in HARMLESS for path in sorted(folder.glob("*.py"))],
    "gpt": [(MODELS / "gpt.py", [*size, *cast]) for cast in ([], ["--autocast"]) for size in GPTS],
    "pretrained": [(MODELS / "pretrained.py", list(run)) for run in itertools.product(*PRETRAINED)],
}


class Checker:
    def __init__(self, folder):
        self.folder = folder
        path = os.pathsep.join([str(HERE), str(MODELS), *sys.path])
        self.process = subprocess.Popen(
            [Path(PROGRAM).with_name("verdicts"), sys.executable],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def check(self, script, arguments, mode, **planted):
        copy = self.folder / ("_".join([script.parent.name, script.stem, *arguments]) + ".py")
        order = self.folder / "order.json"
        order.write_text(json.dumps(planted))
        call = f"__import__('planting').plant_from({arguments!r}, {str(order)!r})"
        copy.write_text(f"{call}\n{script.read_text()}")
        print(mode, copy, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def faults_for(self, script, arguments):
        listing = self.folder / "targets.json"
        listing.write_text("[]")
        case = self.check(script, arguments, "measure", listing=str(listing))
        if case["verdict"] != "agree":
            sys.exit(f"{script.name} {' '.join(arguments)} is {case['verdict']} without a fault")
        factor = 1 + 1.1 * case["resolution"]
        for event, target, is_float in json.loads(listing.read_text()):
            for fault in ["sign", "zero", *(["nan"] if is_float else [])]:
                yield {"event": event, "target": target, "fault": fault, "factor": 1}
            if is_float and factor > 1:
                yield {"event": event, "target": target, "fault": "factor", "factor": factor}


def measure(checker, scripts, each, chance):
    planted, caught = collections.Counter(), collections.Counter()
    for script, arguments in scripts:
        name = " ".join([script.name, *arguments])
        faults = list(checker.faults_for(script, arguments))
        for fault in chance.sample(faults, min(each, len(faults))):
            kind, seed = fault["fault"], chance.randrange(2**32)
            mode = "slight" if kind == "factor" else "gross"
            verdict = checker.check(script, arguments, mode, seed=seed, **fault)["verdict"]
            planted[kind] += 1
            caught[kind] += verdict == "differ"
            if verdict != "differ":
                where = f"{fault['target']} of event {fault['event'] + 1}"
                print(f"survivor ({verdict}): {name}: {kind} in {where}")
        print(f"after {name}: {caught.total()} of {planted.total()}", flush=True)
    for fault, total in sorted(planted.items()):
        print(f"{fault}: {caught[fault]} of {total}")
    print(f"caught {caught.total()} of {planted.total()} ({caught.total() / planted.total():.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", default=",".join(GROUPS))
    parser.add_argument("--scripts", type=int, help="take only so many, at random")
    parser.add_argument("--each", type=int, default=200, help="the most faults in one script")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    scripts = [run for group in options.groups.split(",") for run in GROUPS[group]]
    chance = random.Random(options.seed)
    if options.scripts:
        scripts = chance.sample(scripts, options.scripts)
    with tempfile.TemporaryDirectory() as folder:
        checker = Checker(Path(folder))
        with checker.process:
            measure(checker, scripts, options.each, chance)


if __name__ == "__main__":
    main()
