"""Triage of a backend's faults, and campaigns that are stored, resumed, sharded and merged."""

import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from conftest import PROGRAM

HERE = Path(__file__).parent
# Short programs, most of which meet one of the two faults.
SMALL = ("--without", "control,overrides,state,calls", "--operators", "add,sub,neg,abs,mul")
SMALL += ("--dtypes", "float32", "--backend", "mine:backend")

BACKEND = """
import torch
def backend(graph, inputs):
    for node in graph.graph.nodes:
        name = getattr(node.target, "__name__", node.target)
        if name in {faulty} and not node.kwargs:
            node.op, node.target = "call_function", torch.clone
    graph.recompile()
    return graph
"""


def project(folder, faulty=("neg", "abs")):
    (folder / "mine.py").write_text(BACKEND.format(faulty=faulty))
    return folder


def ids(outcome):
    return {finding["id"] for finding in outcome.json["findings"]}


@pytest.fixture(scope="module")
def shards(run, tmp_path_factory):
    folder = project(tmp_path_factory.mktemp("shards"))
    arguments = ("fuzz", *SMALL, "--seed", "1", "--runs", "16", "--json", "-j1")
    return folder, [
        run(*arguments, "--shard", f"{i}/2", "--out", f"s{i}", cwd=folder) for i in (1, 2)
    ]


@pytest.fixture(scope="module")
def merged(run, shards):
    return run("merge", "s1", "s2", "--out", "all", "--json", cwd=shards[0])


def test_two_faults_come_out_once_each_with_their_node(merged):
    findings = merged.json["findings"]
    assert sorted(found["diverges"]["operator"] for found in findings) == ["abs", "neg"]
    assert {(found["stage"], found["fails"]) for found in findings} == {("backend", True)}
    assert sum(found["programs"] for found in findings) > 2
    assert merged.status == 1


def test_shards_give_a_fault_one_id_and_share_no_program(shards, merged):
    first, second = shards[1]
    assert ids(first) & ids(second)
    assert ids(first) | ids(second) == ids(merged)
    assert len({case["path"] for case in merged.json["cases"]}) == 16


def test_merged_folder_has_short_programs_and_working_reproducers(shards, merged):
    finding = merged.json["findings"][0]
    folder = Path(finding["repro"]).parent
    assert folder.is_relative_to(shards[0] / "all")
    reduced = (folder / "reduced.py").read_text()
    assert len([line for line in reduced.splitlines() if line]) <= 6
    assert len((folder / "program.py").read_text()) > 2 * len(reduced)
    issue = (folder / "issue.md").read_text()
    for part in (finding["eager"], finding["compiled"], "eager: agrees", "torch: ", "device: cpu"):
        assert part in issue
    operations = set(re.findall(r"\.\w+\(", reduced)) - {".compile("}
    assert operations and all(operation in issue for operation in operations)
    assert subprocess.run([sys.executable, finding["repro"]]).returncode == 1


def test_merging_again_changes_nothing(run, shards, merged):
    again = run("merge", "s2", "all", "s1", "--out", "all", "--json", cwd=shards[0])
    assert again.json == merged.json


def test_a_merge_keeps_the_files_that_it_replaces(run, shards, tmp_path):
    shared = min(ids(shards[1][0]) & ids(shards[1][1]))
    programs = [shards[0] / x / "findings" / shared / "program.py" for x in ("s1", "s2")]
    for shard in ("s1", "s2"):
        run("merge", shards[0] / shard, "--out", "all", cwd=tmp_path)
    kept = {x.read_text() for x in (tmp_path / "all/findings" / shared).rglob("program.py")}
    assert len(kept) == 2 and kept == {x.read_text() for x in programs}


def test_resumed_campaign_says_what_is_fixed_and_what_is_known(run, shards, merged, tmp_path):
    shutil.copytree(shards[0] / "all", tmp_path / "out")
    by_operator = {found["diverges"]["operator"]: found for found in merged.json["findings"]}
    entry = Path(by_operator["abs"]["repro"]).with_name("known.toml")
    arguments = ("fuzz", *SMALL, "--runs", "2", "--seed", "1", "--out", "out", "--known", entry)
    outcome = run(*arguments, "--json", "-j1", cwd=project(tmp_path, faulty=("abs",)))
    assert [bug["name"] for bug in outcome.json["fixed"]] == [by_operator["neg"]["id"]]
    (left,) = outcome.json["findings"]
    assert (left["id"], left["known"], outcome.status) == (by_operator["abs"]["id"], True, 0)
    assert ", first in an earlier run)" in outcome.stderr


def test_known_error_of_one_operator_does_not_excuse_another(run, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def backend(graph, inputs):\n"
        "    for node in graph.graph.nodes:\n"
        "        name = getattr(node.target, '__name__', node.target)\n"
        "        if name in ('neg', 'abs'):\n"
        "            raise KeyError(name)\n"
        "    return graph\n"
    )
    (tmp_path / "known.toml").write_text(
        '[bugs.no_neg]\ntitle = "no neg"\nstage = "backend"\nbackend = "mine:backend"\n'
        'error = "KeyError"\nneeds = ["neg"]\n'
    )
    arguments = ("--seed", "1", "--runs", "8", "--known", "known.toml", "--json", "-j1")
    findings = run("fuzz", *SMALL, *arguments, cwd=tmp_path).json["findings"]
    assert sorted((f["cause"], f["fails"]) for f in findings) == [(["abs"], True), (["neg"], False)]


@pytest.mark.parametrize("kills", [2, pytest.param(20, marks=pytest.mark.slow)])
def test_killed_campaign_resumes_with_all_its_findings(run, environment, tmp_path, kills):
    many = ("neg", "abs", "relu", "sin", "cos", "exp", "tanh", "floor", "ceil", "sign", "square")
    arguments = ("fuzz", "--backend", "mine:backend", "--without", "control,overrides,state,calls")
    arguments += ("--operators", ",".join(("add", *many)), "--dtypes", "float32", "-j1")
    project(tmp_path, many)
    moments, shown = random.Random(1), set()
    for kill in range(kills):
        with subprocess.Popen(
            [PROGRAM, *arguments, "--time", "600"],
            cwd=tmp_path,
            env={**environment, "TMPDIR": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as driver:
            awaited = "replay" if kill == 0 else "fuzzing the backend"
            output = next(line for line in driver.stdout if awaited in line)
            time.sleep(moments.uniform(0, 3))
            driver.send_signal(signal.SIGTERM if kill % 4 == 1 else signal.SIGKILL)
            output += driver.stdout.read()
        shown |= {line.split("/")[-2] for line in output.splitlines() if "replay" in line}
    shutil.rmtree(tmp_path / "branchsmith-out" / "findings")
    outcome = run(*arguments, "--time", "0.01", "--json", cwd=tmp_path)
    assert shown
    assert shown <= ids(outcome)
    assert "resuming after" in outcome.stderr
    assert all(Path(found["repro"]).exists() for found in outcome.json["findings"])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 2", "has format 2"),
        ("PRAGMA application_id = 1", "is not a campaign"),
        ("UPDATE records SET value = '{' WHERE kind = 'finding'", "damaged finding"),
    ],
)
def test_unreadable_campaign_is_refused_and_left_alone(run, shards, tmp_path, damage, cause):
    shutil.copytree(shards[0] / "s1", tmp_path / "out")
    (file,) = (tmp_path / "out" / "campaign").iterdir()
    with sqlite3.connect(file) as shard:
        shard.execute(damage)
    before = file.read_bytes()
    for command in (("fuzz", "--out", "out"), ("report", "out"), ("merge", "out", "--out", "new")):
        outcome = run(*command, cwd=tmp_path)
        assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
        assert cause in outcome.stderr
    assert file.read_bytes() == before
    assert not (tmp_path / "new").exists()


@pytest.mark.quick
@pytest.mark.parametrize("kind", ["no file", "no bytes", "no table", "no rows"])
def test_empty_shard_is_refused_by_name_and_nothing_is_written(run, tmp_path, kind):
    dump = (HERE / "stored" / "format_1" / "campaign.sql").read_text()
    empty = {"no bytes": "", "no table": "VACUUM", "no rows": dump + "DELETE FROM records"}
    for name, script in {"all": dump, "whole": dump, "lost": empty.get(kind)}.items():
        (tmp_path / name / "campaign").mkdir(parents=True)
        if script is not None:
            with closing(sqlite3.connect(tmp_path / name / "campaign" / "a.sqlite")) as shard:
                shard.executescript(script)

    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = files()
    outcome = run("merge", "whole", "lost", "--out", "all", cwd=tmp_path)
    cause = "no campaign in lost" if kind == "no file" else "lost/campaign/a.sqlite is empty"
    assert (outcome.status, outcome.stdout) == (2, "")
    assert cause in outcome.stderr
    assert files() == before


FAULT_IN_CAPTURE = """
import torch
from torch._dynamo.output_graph import OutputGraph
def call_user_compiler(self, graph, *inputs, stock=OutputGraph.call_user_compiler):
    for node in graph.graph.nodes:
        if getattr(node.target, "__name__", node.target) == "neg" and not node.kwargs:
            node.op, node.target = "call_function", torch.clone
    graph.recompile()
    return stock(self, graph, *inputs)
OutputGraph.call_user_compiler = call_user_compiler
"""
# It is right on any graph that a correct capture gives it, and makes the fault far larger.
MAGNIFYING = """
import torch
def backend(graph, inputs):
    for node in graph.graph.find_nodes(op="call_function", target=torch.clone):
        node.target, node.args = torch.mul, (node.args[0], 1e6)
    graph.recompile()
    return graph
"""


def test_upstream_bug_fails_nothing_and_is_shown_without_the_backend(run, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULT_IN_CAPTURE)
    (tmp_path / "mine.py").write_text(MAGNIFYING)
    arguments = ("fuzz", *SMALL, "--seed", "1", "--runs", "3", "--json", "-j1")
    outcome = run(*arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path))
    finding = outcome.json["findings"][0]
    assert (outcome.status, finding["upstream"], finding["stage"]) == (0, True, "capture")
    assert [stage_run["stage"] for stage_run in finding["stages"]] == ["capture", "backend"]
    assert finding["remark"] == "upstream: it also shows without mine:backend"
    assert "e+0" not in finding["compiled"] and "000000" not in finding["compiled"]


@pytest.mark.slow
def test_one_fault_in_capture_is_one_finding_whatever_it_leads_to(run, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULT_IN_CAPTURE)
    # With branches, the wrong value also shows as another arm's result.
    programs = ("--without", "overrides,state,calls", "--operators", "add,sub,neg,mul")
    arguments = ("fuzz", *programs, "--dtypes", "float32", "--seed", "1", "--runs", "40", "--json")
    outcome = run(*arguments, "-j1", cwd=tmp_path, PYTHONPATH=str(tmp_path))
    # These programs also meet errors that torch raises without the fault.
    new = [x for x in outcome.json["findings"] if x["fails"] and x["oracle"] != "errors"]
    assert [(finding["stage"], "neg" in finding["title"]) for finding in new] == [("capture", True)]
    assert outcome.status == 1


CRASH_BESIDE_A_WRONG_PRODUCT = """
import operator
from torch._dynamo.output_graph import OutputGraph
def name(node):
    return getattr(node.target, "__name__", node.target)
def call_user_compiler(self, graph, *inputs, stock=OutputGraph.call_user_compiler):
    for node in graph.graph.nodes:
        if name(node) == "mul" and not node.kwargs:
            if "neg" in map(name, node.users):
                raise RuntimeError("cannot negate a product")
            node.op, node.target = "call_function", operator.add
    graph.recompile()
    return stock(self, graph, *inputs)
OutputGraph.call_user_compiler = call_user_compiler
"""


def test_known_wrong_value_does_not_hide_a_new_crash_that_needs_it(run, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CRASH_BESIDE_A_WRONG_PRODUCT)
    known = "[bugs.sum]\ntitle = 'mul adds'\nstage = 'capture'\nneeds = ['mul']\n"
    (tmp_path / "known.toml").write_text(known)
    programs = ("--without", "overrides,state,calls", "--operators", "neg,mul", "--seed", "1")
    arguments = ("fuzz", *programs, "--dtypes", "float32", "--runs", "4", "--known", "known.toml")
    outcome = run(*arguments, "-j1", "--json", cwd=tmp_path, PYTHONPATH=str(tmp_path))
    (new,) = [finding for finding in outcome.json["findings"] if finding["fails"]]
    assert "cannot negate a product" in new["compiled"]


@pytest.mark.slow
def test_a_broad_fault_in_arguments_does_not_swallow_a_wrong_result(run):
    backend = ("--backend", "third_unseen:mean_and_donation", "--operators", "add,mean")
    folder = str(HERE.parent / "benchmarks" / "grouping_faults")
    outcome = run("fuzz", *backend, "--seed=1", "--runs=30", "-j1", "--json", PYTHONPATH=folder)
    oracles = {found["oracle"] for found in outcome.json["findings"]}
    assert ["mean"] in [found["cause"] for found in outcome.json["findings"]]
    assert oracles == {"outputs", "effects"}
