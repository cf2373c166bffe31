"""Killed processes, damaged caches, and commands that run at the same time."""

import contextlib
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PROGRAM

from branchsmith.backends.targets import inductor
from branchsmith.worker.server.cache import Cache

HERE = Path(__file__).parent
CALL = "import torch\ntorch.compile(lambda x: x + 1, backend='eager')(torch.ones(2))\n"
SMALL = ("--without", "control,overrides,state,calls", "--operators", "add,neg", "-j1")


def processes_of(folder):
    """Those that were started with this TMPDIR."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"TMPDIR={folder}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append(int(process.name))
    return found


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds()


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "tmp").mkdir()
    return tmp_path / "tmp"


@pytest.fixture
def start(environment, tmp_path, temporary):
    def start(*arguments, **variables):
        env = {**environment, "TMPDIR": str(temporary), "PYTHONPATH": str(HERE), **variables}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([PROGRAM, *arguments], cwd=tmp_path, env=env, **pipes)

    return start


def test_killed_child_and_killed_server_change_no_verdict(run, tmp_path, temporary):
    for victim in ("getpid", "getppid"):
        (tmp_path / f"{victim}.py").write_text(
            "import os, subprocess\n"
            f"if not os.path.exists('{victim}'):\n"
            f"    os.mkdir('{victim}')\n"
            "    subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
            "    for out in map(os.path.abspath, ['cache/kernel.so', 'own.so']):\n"
            "        open(out, 'w'), subprocess.Popen(['sh', '-c', 'sleep 600; :', '-o', out])\n"
            f"    os.kill(os.{victim}(), 9), subprocess.run(['sleep', '600'])\n{CALL}"
        )
    (tmp_path / "cache").mkdir()
    folders = {"TMPDIR": str(temporary), "TORCHINDUCTOR_CACHE_DIR": str(tmp_path / "cache")}
    outcome = run("check", "getpid.py", "getppid.py", "-j1", cwd=tmp_path, **folders)
    assert outcome.status == 0, outcome.stdout
    assert processes_of(temporary) == []
    assert [file.name for file in tmp_path.rglob("*.so")] == ["own.so"]


@pytest.mark.slow
def test_campaign_outlives_kills_at_any_moment(start, temporary):
    moments = random.Random(1)
    with start("fuzz", *SMALL, "--seed", "1", "--runs", "200") as driver:
        for _ in range(12):
            time.sleep(moments.uniform(0.5, 12))
            victims = [pid for pid in processes_of(temporary) if pid != driver.pid]
            with contextlib.suppress(ProcessLookupError, IndexError):
                os.kill(moments.choice(victims), signal.SIGKILL)
        output = driver.stdout.read()
    assert (driver.returncode, processes_of(temporary)) == (0, []), output
    assert "200 programs" in output


def test_killed_driver_leaves_no_process_and_no_file(start, tmp_path, temporary):
    (tmp_path / "script.py").write_text(CALL)
    pids = tmp_path / "pids"
    with start("check", "script.py", "--backend", "faults:sleeps", PLANTED_PIDS=pids) as driver:
        assert eventually(pids.exists)
        driver.kill()
    assert eventually(lambda: not processes_of(temporary))
    assert list(temporary.glob("branchsmith-*")) == []


@pytest.mark.parametrize(
    "command",
    [
        "check script.py",
        "fuzz -j1",
        *(
            pytest.param(each, marks=pytest.mark.slow)
            for each in (
                "blame script.py",
                "reduce script.py",
                "graphs script.py",
                "bench script.py",
                "sweep --operators add -j1",
                "doctor",
                "generate --count 9999 --out programs -j1",
            )
        ),
    ],
)
def test_ctrl_c_is_no_pass_and_leaves_nothing_behind(environment, tmp_path, temporary, command):
    (tmp_path / "script.py").write_text(CALL)
    pids = tmp_path / "pids"
    # `generate` compiles nothing.
    backend = [] if command.startswith("generate") else ["--backend", "faults:sleeps"]
    env = {**environment, "TMPDIR": temporary, "PYTHONPATH": HERE, "PLANTED_PIDS": pids}
    # A suite that runs in the background inherits an ignored SIGINT, and the driver respects that.
    with subprocess.Popen(
        ["env", "--default-signal=INT", PROGRAM, *command.split(), *backend],
        cwd=tmp_path,
        env=env,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as driver:
        assert eventually(lambda: pids.exists() or any(tmp_path.glob("*/program_*.py")))
        os.killpg(driver.pid, signal.SIGINT)
        errors = driver.communicate(timeout=60)[1]
    assert (driver.returncode, "Traceback" in errors) == (2, False), errors
    assert eventually(lambda: not processes_of(temporary))
    assert list(temporary.glob("branchsmith-*")) == []


def test_driver_killed_during_the_build_leaves_no_compiler(start, tmp_path, temporary):
    (tmp_path / "script.py").write_text(CALL)
    compiler = f"sh -c 'touch {tmp_path}/compiling; sleep 600'"
    with start("check", "script.py", CXX=compiler, BRANCHSMITH_CACHE=tmp_path / "cache") as driver:
        assert eventually((tmp_path / "compiling").exists)
        driver.kill()
    assert eventually(lambda: not processes_of(temporary))


def test_extension_that_does_not_load_is_not_kept(run, tmp_path):
    (tmp_path / "script.py").write_text(CALL)

    def complaint_with(compiler):
        cache = str(tmp_path / "cache")
        outcome = run("check", "script.py", cwd=tmp_path, CXX=compiler, BRANCHSMITH_CACHE=cache)
        assert outcome.status == 2
        return outcome.stderr

    writes_rubbish = "sh -c 'for output; do :; done; echo rubbish > $output' sh"
    assert "set CXX to a compiler that suits" in complaint_with(writes_rubbish)
    assert "no C++ compiler 'another'" in complaint_with("another")


def test_two_campaigns_share_a_folder(start, run, tmp_path):
    def seed_of(driver):
        return next(line for line in driver.stdout if "with seed" in line).split()[-1]

    with start("fuzz", *SMALL, "--time", "600") as killed:
        first_seed = seed_of(killed)
        killed.kill()
    with start("fuzz", *SMALL, "--time", "600") as first:
        assert seed_of(first) == first_seed
        second = run("fuzz", *SMALL, "--time", "1", "--json", cwd=tmp_path)
        first.terminate()
    assert second.json["environment"]["seed"] != first_seed
    assert "resuming" not in second.stderr
    merged = run("merge", "branchsmith-out", "--out", "all", "--json", cwd=tmp_path)
    assert merged.json["stats"]["programs"] > second.json["stats"]["programs"] > 0


def test_probes_are_made_in_a_copy_that_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "locks").mkdir(mode=0o500)
    monkeypatch.setattr(inductor, "_probe", lambda copy: (copy / "locks").stat().st_mode)
    assert inductor.warm_up("", lambda *_: tmp_path) & 0o200


class TestCache:
    @pytest.fixture(autouse=True)
    def cache(self, tmp_path, monkeypatch):
        monkeypatch.setenv("BRANCHSMITH_CACHE", str(tmp_path / "cache"))
        self.notices, self.fills = [], []
        self.cache = Cache(tmp_path / "spare", self.notices.append)

    def fill(self, folder):
        self.fills.append(folder)
        time.sleep(0.05)
        (folder / "library").write_text("whole")

    def library(self):
        return self.cache.folder("native", "key", self.fill) / "library"

    def test_concurrent_runs_build_once(self):
        with ThreadPoolExecutor(4) as threads:
            texts = list(threads.map(lambda _: self.library().read_text(), range(4)))
        assert (texts, len(self.fills)) == (["whole"] * 4, 1)

    @pytest.mark.parametrize("damage", [lambda file: file.write_text("whale"), Path.unlink])
    def test_damage_is_mended(self, damage):
        damage(self.library())
        assert (self.library().read_text(), len(self.fills)) == ("whole", 2)

    def test_build_that_was_cut_off_is_not_used(self):
        with pytest.raises(ZeroDivisionError):
            self.cache.folder("native", "key", lambda at: (at / "library").write_text("wh") / 0)
        assert self.library().read_text() == "whole"

    def test_unwritable_cache_is_done_without(self, tmp_path):
        (tmp_path / "cache").touch()
        assert self.library().is_relative_to(tmp_path / "spare")
        assert self.library().read_text() == "whole"
        (notice,) = self.notices
        assert "BRANCHSMITH_CACHE" in notice
