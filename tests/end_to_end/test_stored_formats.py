"""Files of every format in docs/formats.md, as branchsmith 0.6.0 wrote them, open whole.

stored/format_1 has those files, the project that they are about, and in expected/ what 0.6.0 itself
reported. Users have such files, so never write them again: a new format gets a new folder.
"""

import json
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM, skip_on_torch_2_7

pytestmark = pytest.mark.quick

STORED = Path(__file__).parent / "stored" / "format_1"
WRITTEN_IN = "/tmp/project"
# The search of the stored campaign.
FUZZ = ("fuzz", "--backend", "mine:backend", "--seed", "1", "--runs", "7", "--dtypes", "float32")
FUZZ += ("--without", "control,overrides,state,calls", "--operators", "add,neg,abs,relu,mul,sub")
# What only the page shows: frames, the script of a finding, and the history of `bench`.
FRAMES = ".//svg[@class='frames']/text"
CODE = ".//ol[@class='code']/li"
SAMPLES = ".//circle/title"
CHANGES = ".//ul[@class='changes']/li"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(STORED / "project", tmp_path.resolve() / "project")


@pytest.fixture
def run_json(run, project):
    """Runs in the project, and gives paths as if that were where the files were written."""

    def run_json(*arguments):
        outcome = run(*arguments, "--json", cwd=project, PYTHONPATH=str(project))
        assert outcome.stdout, outcome.stderr
        outcome.stdout = outcome.stdout.replace(str(project), WRITTEN_IN)
        return outcome

    return run_json


def expected(name):
    return json.loads((STORED / "expected" / f"{name}.json").read_text())


def restore(dump, database):
    """Returns the stored findings."""
    database.parent.mkdir(parents=True)
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(dump.read_text())
        rows = connection.execute("SELECT value FROM records WHERE kind = 'finding'")
        return [json.loads(value) for (value,) in rows]


def assert_whole(now, then, where="json"):
    """All of `then` is in `now`, which may have more fields and may word a case's text anew."""
    if isinstance(then, dict):
        for key in then.keys() - {"text"}:
            assert key in now, f"{where} has lost {key}"
            assert_whole(now[key], then[key], f"{where}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_whole(*pair, f"{where}[{index}]")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), where


def assert_page_shows(page, name, *parts):
    now, then = (
        ElementTree.fromstring(re.search("<main>.*</main>", file.read_text(), re.S)[0])
        for file in (page, STORED / "expected" / f"{name}.html")
    )
    for part in parts:
        texts = [element.text for element in then.findall(part)]
        assert texts
        assert [element.text for element in now.findall(part)] == texts


def assert_folders_written(out, findings):
    assert findings
    for stored in findings:
        for name, text in stored["files"].items():
            assert (out / "findings" / stored["finding"]["id"] / name).read_text() == text


def pick(records, *fields):
    return [{field: record[field] for field in fields} for record in records]


def test_campaign(run_json, project):
    restore(STORED / "campaign.sql", project / "fuzzed" / "campaign" / "shard-1-of-1.sqlite")
    assert_whole(run_json("report", "fuzzed").json, expected("campaign"))
    assert_page_shows(project / "fuzzed" / "report.html", "campaign", FRAMES, CODE)


def test_campaign_loses_nothing_in_a_merge(run_json, project):
    findings = restore(
        STORED / "campaign.sql", project / "old" / "campaign" / "shard-1-of-1.sqlite"
    )
    assert run_json("merge", "old", "--out", "fuzzed").status == 1
    assert_folders_written(project / "fuzzed", findings)
    assert_whole(run_json("report", "fuzzed").json, expected("campaign"))
    assert_page_shows(project / "fuzzed" / "report.html", "campaign", FRAMES, CODE)


@pytest.mark.parametrize("command", ["merge old --out fuzzed", "report fuzzed"])
def test_campaign_loses_nothing_to_ctrl_c(run_json, environment, project, command):
    source = project / command.split()[1]
    findings = restore(STORED / "campaign.sql", source / "campaign" / "shard-1-of-1.sqlite")
    arguments = ["env", "--default-signal=INT", PROGRAM, *command.split()]
    statuses = set()
    for milliseconds in range(0, 120, 4):
        with subprocess.Popen(arguments, cwd=project, env=environment) as driver:
            time.sleep(milliseconds / 1000)
            driver.send_signal(signal.SIGINT)
        statuses.add(driver.returncode)
    assert statuses <= {-signal.SIGINT, run_json(*command.split()).status}
    assert_whole(run_json("report", "fuzzed").json, expected("campaign"))
    assert_folders_written(project / "fuzzed", findings)
    assert_page_shows(project / "fuzzed" / "report.html", "campaign", FRAMES, CODE)


def test_campaign_from_before_fields_were_added(run_json, project):
    dump = STORED.with_name("campaign_format_1.sql")
    findings = restore(dump, project / "old" / "campaign" / "shard-1-of-1.sqlite")
    merged = run_json("merge", "old", "--out", "merged").json
    (finding,) = merged["findings"]
    assert [case["verdict"] for case in merged["cases"]] == ["differ", "agree"]
    assert (finding["stage"], finding["cause"], finding["fails"]) == ("backend", ["neg"], True)
    assert finding["diverges"]["operator"] == "neg"
    assert_folders_written(project / "merged", findings)


def test_results_of_check(run_json, project):
    (project / "checked").mkdir()
    shutil.copy(STORED / "check.json", project / "checked")
    assert_whole(run_json("report", "checked").json, expected("check"))
    assert_page_shows(project / "checked" / "report.html", "check", FRAMES, CODE)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="minimising needs the coverage of lines")
def test_search_corpus(run_json, project):
    shutil.copytree(STORED / "corpus", project / "out" / "corpus")
    outcome = run_json("fuzz", "--minimize", "--no-triage", "--out", "out", "-j1")
    assert "is not used" not in outcome.stderr
    cases = pick(expected("search")["cases"], "verdict", "calls", "constructs")
    assert_whole(outcome.json["cases"], cases)


def test_capture_baseline(run_json, project):
    """When it was written, both scripts were like model.py."""
    shutil.copy(STORED / "capture.toml", project)
    now = run_json("check", "model.py", "worse_model.py", "--baseline", "capture.toml", "-j1").json
    then = expected("capture")
    assert_whole(now["cases"], pick(then["cases"], "verdict", "notes", "functions"))
    fields = ("id", "oracle", "eager", "compiled", "changes", "fails")
    assert_whole(now["findings"], pick(then["findings"], *fields))


def test_bench_baseline(run_json, project):
    # The baseline is reported even if there is nothing to time, which saves half a minute.
    (project / "model.py").write_text("")
    outcome = run_json("bench", "model.py", "--compare", STORED / "bench.json")
    (then,) = pick([expected("bench")], "benchmarks", "environment", "no_result")
    assert_whole(outcome.json["comparison"], then)


def test_bench_history(run_json, project):
    restore(STORED / "bench.sql", project / "timed" / "bench.sqlite")
    assert run_json("report", "timed").status == 0
    assert_page_shows(project / "timed" / "report.html", "history", SAMPLES, CHANGES)


def test_manifest_of_graphs(run_json, project):
    """Its files are known to be ours to replace, and the new manifest still has what it had."""
    then = json.loads((STORED / "manifest.json").read_text())
    out = project / "graphs"
    out.mkdir()
    for name in [*then["files"], "notes.txt"]:
        (out / name).write_text("old")
    shutil.copy(STORED / "manifest.json", out)
    outcome = run_json("graphs", "model.py", "--ir", "aten", "--out", "graphs")
    assert outcome.status == 0, outcome.stderr
    assert [file.name for file in out.iterdir() if file.read_bytes() == b"old"] == ["notes.txt"]
    # Guards are in torch's words, and hold addresses and the number of threads.
    for frame in then["frames"]:
        del frame["guards"]
    now = (out / "manifest.json").read_text().replace(str(project), WRITTEN_IN)
    assert_whole(json.loads(now), then)


def test_accepted_ids_match_what_check_finds(run_json):
    skip_on_torch_2_7()
    then = {found["path"]: found["id"] for found in expected("check")["findings"]}
    outcome = run_json("check", *then, "--known", STORED / "known.toml", "-j1")
    now = [(found["path"], found["id"], found["fails"]) for found in outcome.json["findings"]]
    assert (sorted(now), outcome.status) == ([(*pair, False) for pair in then.items()], 0)


def test_accepted_id_and_entry_match_what_fuzz_finds(run_json):
    outcome = run_json(*FUZZ, "--known", STORED / "known.toml", "-j1")
    known = {found["id"]: found["known_as"] for found in outcome.json["findings"]}
    names = {"92457cc2": {"name": "92457cc2"}, "eea51944": {"name": "bug_eea51944"}}
    assert (known.keys(), outcome.status) == (names.keys(), 0)
    assert_whole(known, names)
