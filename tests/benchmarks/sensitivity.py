"""Plants faults one at a time in the results and gradients of scripts that agree, and counts how
many are caught: a flipped sign, one element zeroed, a NaN, and a factor just above the resolution.

Usage: PYTHON sensitivity.py [--groups harmless,gpt,pretrained] [--scripts N] [--each N] [--seed S]
       [--jobs N]

`pretrained` needs transformers.
"""

import argparse
import collections
import contextlib
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from branchsmith.driver import PROGRAM

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
MODELS = ROOT / "tests/models"
HARMLESS = [ROOT / "corpus/benign", ROOT / "corpus/documented", ROOT / "tests/end_to_end/correct"]
PRETRAINED = (["distilgpt2", "t5", "distilbert", "resnet18"], ["infer", "train"], ["float32"])
GPTS = [["--steps=2", "--layers=1"], ["--steps=1", "--layers=1"]]
GROUPS = {
    "harmless": [(path, []) for folder in HARMLESS for path in sorted(folder.glob("*.py"))],
    "gpt": [(MODELS / "gpt.py", [*size, *cast]) for cast in ([], ["--autocast"]) for size in GPTS],
    "pretrained": [(MODELS / "pretrained.py", list(run)) for run in itertools.product(*PRETRAINED)],
}

threads = threading.local()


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
        for event, target, is_float, elements in json.loads(listing.read_text()):
            # Each element has a bound of its own, so a large tensor has several zeroed in turn.
            zeros = ["zero"] * (4 if elements > 500 else 1)
            for fault in ["sign", *zeros, *(["nan"] if is_float else [])]:
                yield {"event": event, "target": target, "fault": fault, "factor": 1}
            if is_float and factor > 1:
                yield {"event": event, "target": target, "fault": "factor", "factor": factor}


def measure(script, arguments, each, seed):
    """Returns how many faults of each kind were planted, and how many were caught."""
    planted, caught = collections.Counter(), collections.Counter()
    name = " ".join([script.name, *arguments])
    chance = random.Random(f"{seed} {name}")
    checker = threads.checker
    faults = list(checker.faults_for(script, arguments))
    for fault in chance.sample(faults, min(each, len(faults))):
        kind = fault["fault"]
        mode = "slight" if kind == "factor" else "gross"
        case = checker.check(script, arguments, mode, seed=chance.randrange(2**32), **fault)
        planted[kind] += 1
        caught[kind] += case["verdict"] == "differ"
        if case["verdict"] != "differ":
            where = f"{fault['target']} of event {fault['event'] + 1}"
            print(f"survivor ({case['verdict']}): {name}: {kind} in {where}", flush=True)
    print(f"{name}: {caught.total()} of {planted.total()}", flush=True)
    return planted, caught


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", default=",".join(GROUPS))
    parser.add_argument("--scripts", type=int, help="take only so many, at random")
    parser.add_argument("--each", type=int, default=200, help="the most faults in one script")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    scripts = [run for group in options.groups.split(",") for run in GROUPS[group]]
    if options.scripts:
        scripts = random.Random(options.seed).sample(scripts, options.scripts)
    with contextlib.ExitStack() as stack:

        def start():
            threads.checker = Checker(Path(stack.enter_context(tempfile.TemporaryDirectory())))
            stack.enter_context(threads.checker.process)

        with ThreadPoolExecutor(options.jobs, initializer=start) as pool:
            counts = list(pool.map(lambda run: measure(*run, options.each, options.seed), scripts))
    planted, caught = (sum(each, collections.Counter()) for each in zip(*counts, strict=True))
    for fault, total in sorted(planted.items()):
        print(f"{fault}: {caught[fault]} of {total}")
    print(f"caught {caught.total()} of {planted.total()} ({caught.total() / planted.total():.1%})")


if __name__ == "__main__":
    main()
