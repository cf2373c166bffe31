"""Plants a set of faults in Inductor, all at once, and counts how many a campaign finds.

Usage: PYTHON planted_inductor.py seen|unseen|seen,unseen OUT [OPTIONS OF fuzz]

A fault is found if a finding's reproducer fails with that fault alone, and passes on stock torch.
A campaign that is in OUT already is only counted.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from branchsmith.driver import PROGRAM

FAULTS = Path(__file__).with_name("inductor_faults")
# Prints the scripts that fail. They run in a row first, which is several times faster, and those
# that fail there or end the process run again alone.
RUN_EACH = """
import multiprocessing, os, runpy, sys, torch
torch.set_num_threads(1)
torch.compile(lambda x: x.sin())(torch.ones(2))
passed = multiprocessing.Value("i")

def run_until_failure(scripts):
    passed.value = 0
    if not os.fork():
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        try:
            for script in scripts:
                sys.argv = [script]
                torch.compiler.reset()
                try:
                    runpy.run_path(script, run_name="__main__")
                except SystemExit as request:
                    assert not request.code
                passed.value += 1
        finally:
            os._exit(0)
    os.wait()
    return passed.value

left = sys.argv[1:]
while left:
    count = run_until_failure(left)
    if count < len(left) and (count == 0 or not run_until_failure([left[count]])):
        print(left[count], flush=True)
    left = left[count + 1 :]
"""


def environment_with(faults):
    return {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join([str(FAULTS / "planter"), os.environ.get("PYTHONPATH", "")]),
        "PLANTED_FAULTS": os.pathsep.join(map(str, faults)),
    }


def failing(scripts, faults, cache):
    # Inductor's caches of graphs do not know of the edits. That of kernels goes by their source.
    settings = {
        "TORCHINDUCTOR_CACHE_DIR": cache,
        "TORCHINDUCTOR_FX_GRAPH_CACHE": "0",
        "TORCHINDUCTOR_AUTOGRAD_CACHE": "0",
        "TORCHINDUCTOR_COMPILE_THREADS": "1",
    }
    command = [sys.executable, "-c", RUN_EACH, *sorted(scripts)]
    printed = subprocess.check_output(command, env=environment_with(faults) | settings, text=True)
    return set(printed.splitlines())


def main(which, out, *options):
    faults = [path for half in which.split(",") for path in sorted((FAULTS / half).glob("*.py"))]
    if not Path(out).exists():
        with tempfile.TemporaryDirectory() as folder:
            # The catalogue is cached, and must not be read from edited source.
            subprocess.run(
                [PROGRAM, "generate", "--backend=inductor", "--count=1", "--out", folder]
            )
        command = [PROGRAM, "fuzz", "--backend=inductor", "--out", out, *options]
        subprocess.run(command, env=environment_with(faults))
    left = set(map(str, Path(out).glob("findings/*/repro.py")))
    found = 0
    with tempfile.TemporaryDirectory() as cache:
        on_stock = failing(left, [], cache)
        print(f"{len(left)} findings, of which {len(on_stock)} also show on stock torch")
        left -= on_stock
        for fault in faults:
            shown = failing({*left, str(fault)}, [fault], cache)
            is_live, own = str(fault) in shown, shown - {str(fault)}
            left -= own
            found += bool(own)
            ids = " ".join(Path(script).parent.name for script in sorted(own))
            outcome = ids or ("missed" if is_live else "not live here")
            print(f"{fault.parent.name}/{fault.stem}: {outcome}", flush=True)
    print(f"found {found} of {len(faults)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
