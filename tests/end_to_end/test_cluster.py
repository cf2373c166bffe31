"""`fuzz --scheduler`, on a Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import distributed
import pytest
from conftest import PROGRAM

# It says where it runs, and then holds the first run there until the test has killed its worker.
BACKEND = """
import os, pathlib, time, torch
def backend(graph, inputs):
    mark = pathlib.Path({mark!r})
    if not mark.exists():
        mark.write_text(str(os.getpid()))
        time.sleep(600)
    return lambda *inputs: [out + 1 for out in graph(*inputs)]
"""


def ancestors(pid):
    while pid > 1:
        yield pid
        pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def test_shards_are_gathered_although_a_worker_is_killed(environment, tmp_path):
    mark = tmp_path / "mark"
    (tmp_path / "remote").mkdir()
    (tmp_path / "remote" / "mine.py").write_text(BACKEND.format(mark=str(mark)))
    remote = {"PYTHONPATH": str(tmp_path / "remote"), "TMPDIR": str(tmp_path / "remote")}
    arguments = ("--without", "control,overrides,state,calls", "--operators", "add,mul", "--json")
    arguments += ("--backend", "mine:backend", "--seed", "1", "--runs", "4", "--timeout", "600")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, env=remote
        ) as cluster,
        subprocess.Popen(
            [PROGRAM, "fuzz", *arguments, "--scheduler", cluster.scheduler_address],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
        ) as driver,
    ):
        while driver.poll() is None and not (mark.exists() and mark.read_text()):
            time.sleep(0.1)
        held = int(mark.read_text())
        (victim,) = {nanny.pid for nanny in cluster.workers.values()} & set(ancestors(held))
        os.kill(victim, signal.SIGKILL)
        results = json.loads(driver.communicate(timeout=300)[0])
    assert (driver.returncode, results["stats"]["shards"]) == (1, 2)
    assert [case["path"] for case in sorted(results["cases"], key=lambda case: case["path"])] == [
        f"program_1_00000{index}.py" for index in range(4)
    ]
    assert results["findings"]
    assert all(
        Path(found["repro"]).is_relative_to(tmp_path / "branchsmith-out")
        for found in results["findings"]
    )
    assert all(Path(found["repro"]).exists() for found in results["findings"])
    assert not Path(f"/proc/{held}").exists()


def test_verdicts_are_printed_although_no_shard_can_be_stored(run, tmp_path):
    (tmp_path / "blocked").touch()
    arguments = ("--backend", "eager", "--seed", "1", "--runs", "2", "--no-triage")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        arguments += ("--scheduler", cluster.scheduler_address)
        outcome = run("fuzz", *arguments, "--out", "blocked/out", cwd=tmp_path)
    assert (outcome.status, "2 programs (" in outcome.stdout) == (2, True), outcome.stderr
    assert outcome.stderr.endswith(": Not a directory\n")


def test_wrong_address_is_one_line(run):
    outcome = run("fuzz", "--scheduler", "nothing://127.0.0.1:1")
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
    assert "no Dask workers at nothing://" in outcome.stderr


@pytest.mark.slow
def test_a_sweep_is_gathered_and_its_workers_get_the_contract(run, tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[tool.branchsmith.contracts."young:patchy"]\n'
        'operators = ["abs", "sub"]\ndtypes = ["float32"]'
    )
    remote = {"PYTHONPATH": str(Path(__file__).parent)}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, env=remote
    ) as cluster:
        arguments = ("--backend", "young:patchy", "--scheduler", cluster.scheduler_address)
        outcome = run("sweep", *arguments, "--json", cwd=tmp_path)
    cells = [(cell["name"], cell["verdict"]) for cell in outcome.json["operators"]]
    assert (outcome.status, cells) == (1, [("abs", "agree"), ("sub", "differ")])
