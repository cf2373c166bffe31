"""What `fuzz` costs, against generating the same programs and running them in a plain loop.

Usage: PYTHON fuzz_speed.py COUNT SEED [--backend NAME] [--driver EXE]

CPU time is user and system time, with all children and with start-up. The plain loop runs each
program eagerly and then compiled, in one process with torch's defaults, and compares nothing.

branchsmith's own share comes from another run. It is the driver's CPU time, and that of the worker
in branchsmith's files. Every 2 ms of CPU time a signal gives the time since the last one to the
innermost frame that belongs to branchsmith, torch or the program. So the extension, parsing
programs and collecting Dynamo's garbage between them all count as branchsmith's.
"""

import argparse
import contextlib
import mmap
import os
import runpy
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def plain_loop(folder, backend):
    import torch

    def as_it_is(model=None, **_):
        return as_it_is if model is None else model

    def with_backend(model=None, original=torch.compile, **options):
        return original(model, **{**options, "backend": backend})

    torch.set_num_threads(1)
    for program in sorted(Path(folder).glob("*.py")):
        for torch.compile in (as_it_is, with_backend):
            with contextlib.suppress(Exception):
                runpy.run_path(str(program), run_name="__main__")
            # Some of the bugs that programs find leak these.
            torch.set_grad_enabled(True)
            for _ in range(torch._C._len_torch_function_stack()):
                torch._C._pop_torch_function_stack()
        torch._dynamo.reset()


def sampled_worker(total_file, main, *arguments):
    import torch._dynamo

    with open(total_file, "r+b") as file:
        total = memoryview(mmap.mmap(file.fileno(), 0)).cast("d")
    package = os.path.dirname(os.path.dirname(main)) + os.sep
    owners = (package, os.path.dirname(torch.__file__), tempfile.gettempdir())
    last = 0.0

    def sample(_, frame):
        nonlocal last
        while frame and not frame.f_code.co_filename.startswith(owners):
            frame = frame.f_back
        now = time.process_time()
        if frame and frame.f_code.co_filename.startswith(package):
            total[0] += now - last
        last = now

    def start():
        nonlocal last
        last = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)

    torch._dynamo.eval_frame.skip_code(sample.__code__)
    signal.signal(signal.SIGPROF, sample)
    os.register_at_fork(after_in_child=start)
    start()
    sys.argv = [main, *arguments]
    runpy.run_path(main, run_name="__main__")


def measure(folder, *command):
    """Seconds: CPU with all children, CPU of the process alone, and wall."""
    start = time.monotonic()
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    user, system, *children = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15])
    # `fuzz` exits with 1 when it finds something.
    if process.wait() not in ((0, 1) if "fuzz" in command else (0,)):
        sys.exit((folder / "log").read_text()[-2000:])
    return user + system + sum(children), user + system, time.monotonic() - start


def report(options, folder):
    itself = (sys.executable, os.path.abspath(__file__))

    def drive(command, *arguments, python=sys.executable, jobs="1"):
        common = ("--seed", options.seed, "--backend", options.backend, "--python", python)
        return measure(folder, options.driver, command, *arguments, *common, "--jobs", jobs)

    def fuzz(**settings):
        return drive("fuzz", "--unguided", "--no-triage", "--runs", options.count, **settings)

    drive("generate", "--count", "1", "--out", "first")  # Builds what is not built yet.
    generating, _, _ = drive("generate", "--count", options.count, "--out", "programs")
    looping, _, _ = measure(folder, *itself, "plain_loop", "programs", options.backend)
    fuzzing, _, wall = fuzz()
    print(
        f"CPU: generate {generating:.1f} s, plain loop {looping:.1f} s, fuzz {fuzzing:.1f} s;"
        f" fuzz is {(generating + looping) / fuzzing:.2f} times as fast"
    )

    total, python = folder / "total", folder / "python"
    total.write_bytes(bytes(8))
    python.write_text(f'#!/bin/sh\nexec {shlex.join((*itself, "sampled_worker", str(total)))} "$@"')
    python.chmod(0o755)
    whole, driver, _ = fuzz(python=python)
    (worker,) = memoryview(total.read_bytes()).cast("d")
    print(f"own code: {(driver + worker) / whole:.1%}, of which the driver {driver / whole:.1%}")

    _, _, wall_of_two = fuzz(jobs="2")
    print(f"wall: {wall:.1f} s with one worker, {wall_of_two:.1f} s with two")


def main():
    roles = {"plain_loop": plain_loop, "sampled_worker": sampled_worker}
    if sys.argv[1:] and sys.argv[1] in roles:
        return roles[sys.argv[1]](*sys.argv[2:])
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("count")
    parser.add_argument("seed")
    parser.add_argument("--backend", default="eager")
    default = Path(__file__).parents[2] / "branchsmith"
    parser.add_argument("--driver", type=os.path.abspath, default=default.resolve())
    with tempfile.TemporaryDirectory() as folder:
        report(parser.parse_args(), Path(folder))


if __name__ == "__main__":
    main()
