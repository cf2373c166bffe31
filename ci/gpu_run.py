"""Installs the archive of `ci/gpu pack` beside this machine's torch, and runs its checks."""

import argparse
import collections
import contextlib
import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ARCHIVE = Path(__file__).resolve().parents[1]
SECONDS_PER_STEP = 8 * 60
SECONDS_TO_STOP = 15
# A campaign then still has to confirm and reduce what it has found.
SECONDS_PER_CAMPAIGN = 150
MOST_JOBS = 8
ASK_FOR_SITES = "import sys; print(*(x for x in sys.path if x.endswith('-packages')), sep='\\n')"


class StepFailed(Exception):
    pass


@dataclass
class Result:
    step: str
    device: str
    passed: bool = True
    seconds: int = 0
    lines: list[str] = field(default_factory=list)

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            self.passed = False
            self.lines.append(f"FAILED: {otherwise}")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Steps may be started side by side."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def install(python: str) -> Path:
    """Into a new environment that sees the packages of `python`. Returns its interpreter."""
    environment = ARCHIVE / "environment"
    own_python, stamp = environment / "bin" / "python", environment / "installed"
    wheels = ARCHIVE / "wheels"
    (package,) = wheels.glob("branchsmith-*.whl")
    wanted = f"{python} {package.stat().st_mtime}"
    if stamp.exists() and stamp.read_text() == wanted:
        return own_python
    subprocess.run([python, "-m", "venv", "--clear", "--without-pip", environment], check=True)
    (site,) = environment.glob("lib/*/site-packages")
    (site / "machine.pth").write_bytes(subprocess.check_output([python, "-c", ASK_FOR_SITES]))
    pip: list[str | Path] = [own_python, next(wheels.glob("pip-*.whl")) / "pip", "install", "-q"]
    pip += ["--no-index", "--find-links", wheels, "--disable-pip-version-check"]
    subprocess.run([*pip, "--requirement", ARCHIVE / "ci" / "gpu-requirements.txt"], check=True)
    # Its other requirements are for notebooks.
    subprocess.run([*pip, "--no-deps", "--ignore-installed", package], check=True)
    stamp.write_text(wanted)
    return own_python


class Step:
    """Runs the commands of one step in its folder, within the step's time."""

    def __init__(self, name: str, python: Path, options: argparse.Namespace) -> None:
        self.python, self.device, self.jobs = python, options.device, f"{options.jobs}"
        self.folder: Path = options.out / name
        self.result = Result(name, self.device)
        self.start = time.monotonic()
        # Only a folder that an earlier run has made is replaced.
        if (self.folder / "log.txt").exists():
            shutil.rmtree(self.folder)
        self.folder.mkdir()
        (self.folder / "log.txt").touch()

    def run(self, *arguments: str | Path, stdout: str = "log.txt") -> int:
        variables = {"BRANCHSMITH_PYTHON": str(self.python), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        with (
            open(self.folder / "log.txt", "a") as log,
            open(self.folder / stdout, "a") as output,
            subprocess.Popen(
                [self.python, "-m", *arguments],
                cwd=self.folder,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                start_new_session=True,
            ) as process,
        ):
            try:
                spent = time.monotonic() - self.start
                return process.wait(SECONDS_PER_STEP - SECONDS_TO_STOP - spent)
            except subprocess.TimeoutExpired:
                raise StepFailed("it was stopped after eight minutes") from None
            finally:
                stop(process)

    def branchsmith(self, command: str, *arguments: str | Path) -> tuple[int, Any]:
        """The exit status and the JSON."""
        report = self.folder / f"{command}.json"
        status = self.run("branchsmith", command, "--json", *arguments, stdout=report.name)
        if report.stat().st_size == 0:
            last_line = (self.folder / "log.txt").read_text().strip().rpartition("\n")[2]
            raise StepFailed(f"{command} ends with status {status}: {last_line}")
        return status, json.loads(report.read_bytes())

    def say(self, line: str) -> None:
        self.result.lines.append(line)


def stop(process: "subprocess.Popen[bytes]") -> None:
    """An interrupt first, after which a campaign still stores what it has."""
    for sign in (signal.SIGINT, signal.SIGKILL):
        if process.poll() is None:
            os.killpg(process.pid, sign)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_TO_STOP)


def counted(names: Iterator[str]) -> str:
    return ", ".join(f"{n} {name}" for name, n in collections.Counter(names).most_common())


def doctor(step: Step) -> None:
    _, report = step.branchsmith("doctor")
    facts = report["environment"]
    step.say(
        ", ".join(f"{x} {facts[x]}" for x in ("torch", "python", "cuda", "gpus") if x in facts)
    )
    for found in report["backends"]:
        name = f"{found['backend']} on {found['device']}"
        is_needed = found["backend"] != "thunder" and found["device"] in ("cpu", step.device)
        step.result.require(found["works"] or not is_needed, f"{name}: {found['why']}")
    working = [f"{x['backend']} on {x['device']}" for x in report["backends"] if x["works"]]
    step.say(f"works: {', '.join(working)}")


def tests(step: Step) -> None:
    # Without a GPU, these show the same behaviour by imitation.
    name = "test_gpu_imitations.py" if step.device == "cpu" else "test_gpu.py"
    options = ("-p", "xdist.plugin", "-n", step.jobs, "--dist", "load", "--junitxml", "junit.xml")
    status = step.run("pytest", ARCHIVE / "tests" / "end_to_end" / name, *options)
    if not (step.folder / "junit.xml").exists():
        raise StepFailed(f"pytest ends with status {status}")
    cases = ElementTree.parse(step.folder / "junit.xml").iter("testcase")
    outcomes = {case.get("name", ""): case[0] if len(case) else None for case in cases}
    step.say(counted("passed" if x is None else x.tag for x in outcomes.values()))
    for test, outcome in outcomes.items():
        if outcome is not None:
            why = outcome.get("message", "").partition("\n")[0]
            step.result.require(why == "Thunder is not installed", f"{test}: {why}")
    step.result.require(status == 0, f"pytest ends with status {status}")


def corpus(step: Step) -> None:
    status, report = step.branchsmith("check", "--corpus", "-j", step.jobs)
    step.say(counted(case["verdict"] for case in report["cases"]))
    for finding in report["findings"]:
        step.result.require(not finding["fails"], f"{finding['path']}: {finding['title']}")
    for bug in report["fixed"]:
        step.say(f"does not show here: {bug['name']}")
    step.result.require(status == 0, f"check ends with status {status}")


def campaign(step: Step) -> None:
    """A finding is a bug of torch's until someone has read it, so it does not fail the step."""
    arguments = ("--backend", step.result.step, "--device", step.device, "-j", step.jobs)
    status, report = step.branchsmith("fuzz", *arguments, "--time", f"{SECONDS_PER_CAMPAIGN}")
    stats, seed = report["stats"], report["environment"]["seed"]
    step.say(f"{stats['programs']} programs and {stats['graphs']} graphs, from seed {seed}")
    if report["cases"]:
        step.say(counted(case["verdict"] for case in report["cases"]))
    for finding in report["findings"]:
        kind = "known" if finding["known"] else "new" if finding["confirmed"] else "unconfirmed"
        step.say(f"{kind} finding {finding['id']}: {finding['title']}")
    step.result.require(status in (0, 1), f"fuzz ends with status {status}")
    step.result.require(stats["graphs"] > 0, "nothing was compiled")


def bench(step: Step) -> None:
    script = ARCHIVE / "corpus" / "suite" / "mlp_training.py"
    arguments = ("--backend", "reduce-overhead", "--time", "60", "--", step.device)
    status, report = step.branchsmith("bench", script, *arguments)
    for function in report["benchmarks"]:
        metrics = function["metrics"]
        step.result.require(not function["why"], function["why"])
        step.result.require(function["on_gpu"] == (step.device != "cpu"), "on the wrong device")
        for name in filter(metrics.__contains__, ("forward", "backward")):
            times = [f"{1e6 * metrics[name][x]:.0f}" for x in ("seconds", "eager")]
            step.say(f"{function['function']} {name}: {times[0]} µs, and {times[1]} µs eagerly")
    step.result.require(status == 0, f"bench ends with status {status}")


STEPS: dict[str, Callable[[Step], None]] = {
    "doctor": doctor,
    "tests": tests,
    "corpus": corpus,
    "inductor": campaign,
    "reduce-overhead": campaign,
    "bench": bench,
}


def describe(result: Result) -> str:
    verdict = "passed" if result.passed else "FAILED"
    heading = f"## {result.step} on {result.device}: {verdict} in {result.seconds} s\n\n"
    return heading + "".join(f"- {line}\n" for line in result.lines)


def write_summary(out: Path) -> None:
    """Of every step that has run into this folder, in this call or an earlier one."""
    files = filter(Path.exists, (out / name / "result.json" for name in STEPS))
    parts = [describe(Result(**json.loads(file.read_bytes()))) for file in files]
    heading = f"# branchsmith {(ARCHIVE / 'commit').read_text()}"
    (out / "summary.md").write_text("\n".join([heading, *parts]), encoding="utf-8")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("ci/gpu run", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"of {', '.join(STEPS)}")
    parser.add_argument("--out", type=Path, default="gpu-results", help="(default: gpu-results)")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda", help="cpu rehearses")
    parser.add_argument("--python", default=sys.executable, help="the interpreter that has torch")
    jobs = min(MOST_JOBS, len(os.sched_getaffinity(0)))
    parser.add_argument("-j", "--jobs", type=int, default=jobs)
    options = parser.parse_args()
    for name in set(options.steps) - set(STEPS):
        parser.error(f"no step '{name}'; there are {', '.join(STEPS)}")
    options.out = options.out.resolve()
    return options


def main() -> int:
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    with locked(ARCHIVE):
        python = install(options.python)
    passed = True
    for name in options.steps or STEPS:
        step = Step(name, python, options)
        try:
            STEPS[name](step)
        except StepFailed as failure:
            step.result.require(False, str(failure))
        step.result.seconds = round(time.monotonic() - step.start)
        with locked(options.out):
            (step.folder / "result.json").write_text(json.dumps(asdict(step.result)))
            write_summary(options.out)
        print(describe(step.result), flush=True)
        passed = passed and step.result.passed
    print(f"The summary and the findings are in {options.out}")
    return 0 if passed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"ci/gpu: {error}", file=sys.stderr)
        sys.exit(2)
