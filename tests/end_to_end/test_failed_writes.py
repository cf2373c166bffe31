"""Output that cannot be written costs no verdict, and the message has the true cause."""

import resource
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from conftest import PROGRAM

STORED = Path(__file__).parent / "stored" / "format_1"
WRONG = """import torch
torch.compile(lambda x: x + 1, backend=lambda *_: lambda x: (x,))(torch.ones(2))
"""
# Even root cannot make a folder where a file is.
OUT = ("--out", "blocked/out")
CAUSE = "Not a directory"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "blocked").touch()
    (tmp_path / "wrong.py").write_text(WRONG)
    (tmp_path / "right.py").write_text(WRONG.replace("(x,)", "(x + 1,)"))
    shutil.copy(STORED / "project" / "mine.py", tmp_path)
    (tmp_path / "shard" / "campaign").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "shard" / "campaign" / "one.sqlite")) as shard:
        shard.executescript((STORED / "campaign.sql").read_text())
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "verdict", "status"),
    [
        (("check", "wrong.py"), "1 script (1 differ)", 1),
        (("check", "wrong.py", "--junit", "blocked/junit.xml"), "1 script (1 differ)", 2),
        (("check", "right.py", "--baseline", "blocked/b", "--update-baseline"), "(1 agree)", 2),
        (("bench", "wrong.py"), "it differs from eager", 2),
        (("reduce", "wrong.py", "--time", "3"), "torch.compile(", 2),
        (("graphs", "wrong.py"), "graph1", 2),
        (("merge", "shard"), "2 findings", 2),
        (("report", "shard"), "2 findings", 2),
        (("fuzz", "--runs", "2", "--guided", "--no-triage", "-j1"), "2 programs (", 2),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_verdict_is_printed(run, folder, arguments, verdict, status):
    outcome = run(*arguments, *OUT, cwd=folder, GITHUB_ACTIONS="true")
    assert verdict in outcome.stdout, outcome.stderr
    assert CAUSE in outcome.stderr
    assert "replay" not in outcome.stdout
    assert "wrote" not in outcome.stdout
    assert outcome.status == status


def test_fuzz_prints_the_program_of_a_finding(run, folder):
    programs = ("--without", "control,overrides,state,calls", "--operators", "abs", "--seed", "1")
    arguments = ("fuzz", "--backend", "mine:backend", *programs, "--runs", "1", "--json")
    outcome = run(*arguments, *OUT, cwd=folder)
    (found,) = outcome.json["findings"]
    assert (found["fails"], found["repro"], outcome.status) == (True, None, 2)
    assert "\n@torch.compile(backend=mine.backend)\n" in outcome.stderr
    assert f"{CAUSE}; the search goes on" in outcome.stderr


@pytest.mark.quick
def test_merge_of_a_read_only_shard_can_be_written(run, folder):
    programs = folder / "shard" / "unconfirmed"
    programs.mkdir()
    (programs / "a.py").write_text(WRONG)
    programs.chmod(0o555)
    assert run("merge", "shard", "--out", "all", cwd=folder).status == 1
    assert (folder / "all" / "unconfirmed" / "a.py").read_text() == WRONG
    assert (folder / "all" / "unconfirmed").stat().st_mode & stat.S_IWUSR


def test_generate_names_the_cause(run, folder):
    outcome = run("generate", "--count", "1", *OUT, cwd=folder)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert CAUSE in outcome.stderr


@pytest.mark.quick
@pytest.mark.parametrize("command", ["merge", "report"])
@pytest.mark.parametrize("room", [0, 1000])
def test_full_disk_is_named_and_leaves_no_draft(folder, command, room):
    done = subprocess.run(
        [PROGRAM, command, "shard", "--out", "full"],
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "2 findings" in done.stdout) == (2, True)
    assert done.stderr.endswith(": File too large\n")
    assert not list(folder.rglob("*.tmp"))


@pytest.mark.parametrize(
    "command",
    [
        "--version",
        "check --help",
        "constructs",
        "constructs --json",
        "merge shard --out all",
        "report shard --json",
        "check wrong.py",
    ],
)
def test_full_stdout_is_an_error(environment, folder, command):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [PROGRAM, *command.split()],
            cwd=folder,
            env=environment,
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert done.stderr.endswith("cannot write to stdout: No space left on device\n")
    assert done.returncode == 2
