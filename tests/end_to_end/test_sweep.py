"""`sweep` and its table."""

import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM

HERE = Path(__file__).parent
CELLS = ("--operators", "abs,cos,sin,sub", "--dtypes", "float32")
TABLE = {"abs": "agree", "cos": "fell-back", "sin": "declined", "sub": "differ"}


@pytest.fixture(scope="module")
def sweep(run):
    def sweep(backend, *flags, cwd=None):
        flags = ("--backend", f"young:{backend}", "--json", "-j1", *flags)
        return run("sweep", *flags, cwd=cwd, PYTHONPATH=str(HERE))

    return sweep


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sweep")


@pytest.fixture(scope="module")
def patchy(sweep, folder):
    return sweep("patchy", *CELLS, "--junit", "junit.xml", cwd=folder)


def limit_to(operators, backend, folder):
    contract = f'[tool.branchsmith.contracts."young:{backend}"]\noperators = {operators}'
    (folder / "pyproject.toml").write_text(contract)


def verdicts(outcome):
    return {cell["name"]: cell["verdict"] for cell in outcome.json["operators"]}


@pytest.mark.quick
def test_each_cell_has_its_verdict(patchy):
    assert (patchy.status, verdicts(patchy)) == (1, TABLE)
    cells = {cell["name"]: cell for cell in patchy.json["operators"]}
    assert cells["sin"]["why"] == "no kernel for sin"
    assert re.search(r"declined in \d+ programs?: no kernel for sin", patchy.stderr)
    assert cells["cos"]["why"].startswith("eager ran cos")
    assert {"function", "gradient", "wide", "in-place", "out"} <= set(cells["abs"]["forms"])


def test_a_cell_leads_to_a_reproducer(run, patchy, folder, environment):
    (found,) = patchy.json["findings"]
    assert found["cause"] == ["sub"]
    assert [cell["findings"] for cell in patchy.json["operators"]] == [[], [], [], [found["id"]]]
    assert f"sub  X    {found['id']}" in patchy.stderr
    variables = {**environment, "PYTHONPATH": str(HERE)}
    assert subprocess.run([sys.executable, found["repro"]], env=variables).returncode == 1
    run("report", cwd=folder)
    page = (folder / "branchsmith-out/report.html").read_text()
    assert f'href="#finding-{found["id"]}"' in page and f'id="finding-{found["id"]}"' in page


@pytest.mark.slow
def test_a_mend_that_leaves_a_smaller_error_does_not_pass(sweep, environment, tmp_path):
    shutil.copy(HERE / "young.py", tmp_path)
    cell = ("--operators", "sub", "--dtypes", "float32")
    (before,) = sweep("dropping_alpha", *cell, cwd=tmp_path).json["findings"]
    with open(tmp_path / "young.py", "a") as backend:
        backend.write("dropping_alpha = inflating_alpha\n")
    replay = subprocess.run([sys.executable, before["repro"]], env=environment, capture_output=True)
    assert b"AssertionError" in replay.stderr
    wider = ("--operators", "neg,sub", "--dtypes", "float32")
    (after,) = sweep("dropping_alpha", *wider, cwd=tmp_path).json["findings"]
    assert after["id"] == before["id"] and after["compiled"] != before["compiled"]
    assert after["compiled"] in Path(after["repro"]).read_text()
    with open(tmp_path / "young.py", "a") as backend:
        backend.write("dropping_alpha = correct\n")
    assert subprocess.run([sys.executable, after["repro"]], env=environment).returncode == 0


def test_a_sweep_that_ctrl_c_ends_is_no_pass_and_no_baseline(environment, tmp_path):
    command = ["env", "--default-signal=INT", PROGRAM, "sweep", "--backend", "eager", "-j1"]
    command += ["--baseline", "table.json", "--update-baseline"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as driver:
        next(line for line in driver.stdout if re.search(r"% [1-9]\d* programs", line))
        driver.send_signal(signal.SIGINT)
        rest = driver.stdout.read()
    assert (driver.returncode, (tmp_path / "table.json").exists()) == (2, False)
    assert "that have not run or show no difference" in rest and "resumes it" in rest


def test_junit_has_a_test_for_each_cell(patchy, folder):
    tests = ElementTree.parse(folder / "junit.xml").iter("testcase")
    problems = {x.get("name"): [y.tag for y in x if y.tag != "system-out"] for x in tests}
    assert problems == {
        "abs[float32]": [],
        "cos[float32]": ["skipped"],
        "sin[float32]": ["skipped"],
        "sub[float32]": ["failure"],
    }


def test_each_form_is_tried(sweep):
    outcome = sweep("wrong_in_one_form", "--operators", "neg,ceil,tanh", "--dtypes", "float32")
    differing = [x["path"].split("_") for x in outcome.json["cases"] if x["verdict"] == "differ"]
    assert {(name, form) for name, _, form, _ in differing} == {
        ("neg", "in-place"),
        ("ceil", "out"),
        ("tanh", "gradient"),
    }
    (gradient,) = [x for x in outcome.json["findings"] if x["cause"][0] == "tanh"]
    assert gradient["inputs"][0].startswith("x = float32")


@pytest.mark.parametrize("backend", ["shy", "shy_and_reusing"])
def test_a_neighbour_gets_an_operator_to_a_backend_that_leaves_one_node_to_eager(sweep, backend):
    outcome = sweep(backend, "--operators", "relu", "--dtypes", "float32")
    first = next(case for case in outcome.json["cases"] if "_function_" in case["path"])
    assert first["verdict"] == "differ"
    assert ["relu"] in [found["cause"] for found in outcome.json["findings"]]


def test_a_fault_in_every_graph_is_reported_once_and_hides_no_other(sweep):
    outcome = sweep("reusing_and_dropping_alpha", *CELLS)
    # The others are its lost gradients and its copies.
    causes = sorted(found["cause"] for found in outcome.json["findings"])
    assert causes == [["any operator"]] * 3 + [["sub"]]
    assert verdicts(outcome) == {"abs": "agree", "cos": "agree", "sin": "agree", "sub": "differ"}


def test_a_fault_in_taking_inputs_is_one_finding_and_hides_no_other(sweep):
    cells = ("--operators", "abs,ceil,relu", "--dtypes", "float32")
    outcome = sweep("finite_and_dropping_nans", *cells)
    values = [x["cause"] for x in outcome.json["findings"] if "gives a wrong value" in x["title"]]
    assert sorted(values) == [["any operator on float32 infinities"], ["relu"]]
    assert (verdicts(outcome)["ceil"], verdicts(outcome)["relu"]) == ("agree", "differ")


@pytest.mark.slow
def test_two_faults_in_taking_inputs_are_two_findings(sweep):
    outcome = sweep("finite", "--operators", "abs,ceil", "--dtypes", "float32")
    values = [x["cause"] for x in outcome.json["findings"] if "gives a wrong value" in x["title"]]
    assert sorted(values) == [
        ["any operator on float32 NaN"],
        ["any operator on float32 infinities"],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["misreading_and_wrong_in_long_rows", "failing_on_layouts"])
def test_a_fault_with_layouts_is_one_finding_and_hides_none_in_long_rows(sweep, backend):
    outcome = sweep(backend, "--operators", "abs,ceil,floor", "--dtypes", "float32,float64")
    causes = sorted(found["cause"] for found in outcome.json["findings"])
    assert causes == [["any operator on other layouts"], ["ceil"]]
    differing = [(x["name"], x["dtype"]) for x in outcome.json["operators"] if x["findings"]]
    assert differing == [("ceil", "float32"), ("ceil", "float64")]


def test_a_fault_of_add_is_not_taken_for_one_of_any_operator(sweep):
    outcome = sweep("detaching_in_add", "--operators", "add,sin", "--dtypes", "float32")
    assert verdicts(outcome) == {"add": "differ", "sin": "differ"}


def test_errors_that_dynamo_raises_are_no_pass(sweep):
    outcome = sweep("refusing", "--operators", "dot", "--dtypes", "float32")
    assert "agree" in [case["verdict"] for case in outcome.json["cases"]]
    assert (outcome.status, verdicts(outcome)) == (2, {"dot": "declined"})


@pytest.mark.slow
def test_each_cell_keeps_its_own_program_in_a_merge(run, sweep, tmp_path):
    sweep("dropping_alpha", "--operators", "sub", "--dtypes", "float32,float64", cwd=tmp_path)
    run("merge", "branchsmith-out", "--out", "all", cwd=tmp_path)
    (program,) = tmp_path.glob("all/findings/*/cells/sub_float64.py")
    assert "float64" in program.read_text()
    backend = ("--backend", "young:dropping_alpha")
    assert run("check", program, *backend, PYTHONPATH=str(HERE)).status == 1


@pytest.mark.slow
def test_what_no_longer_runs_fails_a_baseline(sweep, tmp_path):
    flags = ("--dtypes", "int8", "--baseline", "table.toml")
    limit_to(["abs", "sin"], "correct", tmp_path)
    assert sweep("correct", *flags, "--update-baseline", cwd=tmp_path).status == 0
    idle = sweep("idle", *flags, "--operators", "abs", "--junit", "junit.xml", cwd=tmp_path)
    assert [x["title"] for x in idle.json["findings"] if x["fails"]] == [
        "the backend no longer runs any graph itself"
    ]
    assert "put own_kernels = true in its contract" in idle.stderr
    assert len(list(ElementTree.parse(tmp_path / "junit.xml").iter("failure"))) == 1
    limit_to(["abs"], "correct", tmp_path)
    narrower = sweep("correct", *flags, cwd=tmp_path)
    assert [x["differs"] for x in narrower.json["findings"] if x["fails"]] == ["sin on int8"]
    assert sweep("correct", *flags, "--update-baseline", cwd=tmp_path).status == 0


def test_integers_of_32_bits_are_one_fault(sweep):
    outcome = sweep("narrow_and_dropping_alpha", "--operators", "add,neg,sub", "--dtypes", "int64")
    values = [x["cause"] for x in outcome.json["findings"] if "wrong value" in x["title"]]
    assert sorted(values) == [["any operator"], ["sub"]]


def test_the_baseline_is_a_ratchet(sweep, tmp_path):
    flags = ("--operators", "sin,sub", "--dtypes", "float32", "--baseline", "table.toml")
    assert "there is no baseline" in sweep("correct", *flags, cwd=tmp_path).stderr
    assert sweep("dropping_alpha", *flags, "--update-baseline", cwd=tmp_path).status == 0
    worse = sweep("declining_sin", *flags, "--out", "worse", cwd=tmp_path)
    assert (worse.status, [x["differs"] for x in worse.json["findings"]]) == (1, ["sin on float32"])
    assert "better than the baseline, which --update-baseline records: sub" in worse.stderr
    table = tmp_path / "table.toml"
    table.write_text(table.read_text().replace("differ", "declined"))
    assert sweep("dropping_alpha", *flags, cwd=tmp_path).status == 1


@pytest.mark.slow
def test_a_new_fault_of_any_operator_fails_a_baseline(sweep, tmp_path):
    table = tmp_path / "table.toml"
    flags = ("--operators", "sub", "--dtypes", "float32", "--baseline", table)
    table.write_text('sweep_format = 1\n[operator.sub]\nfloat32 = "differ"')
    assert "'operator' does not belong in it" in sweep("correct", *flags).stderr
    table.write_text(table.read_text().replace("operator", "operators"))
    assert sweep("reusing_and_dropping_alpha", *flags).status == 1
    assert sweep("reusing_and_dropping_alpha", *flags, "--update-baseline").status == 0


def test_wrong_small_integers_are_not_taken_for_32_bits(sweep):
    outcome = sweep("doubling", "--operators", "add", "--dtypes", "int64")
    assert ["any operator"] not in [found["cause"] for found in outcome.json["findings"]]


def test_misspelt_names_of_a_contract_are_pointed_out(sweep, tmp_path):
    contract = '[tool.branchsmith.contracts."young{}"]\noperators = ["abs", "sine"]'
    for name, notice in [
        (":correct", "no operator 'sine'"),
        (".correct", "none for young:correct"),
    ]:
        (tmp_path / "pyproject.toml").write_text(contract.format(name))
        flags = ("--operators", "abs", "--dtypes", "int8")
        assert notice in sweep("correct", *flags, cwd=tmp_path).stderr


@pytest.mark.slow
def test_shards_merge_into_the_whole_table(run, sweep, patchy, tmp_path):
    for shard in "12":
        sweep("patchy", *CELLS, "--shard", f"{shard}/2", "--out", shard, cwd=tmp_path)
    merged = run("merge", "1", "2", "--out", "all", "--json", cwd=tmp_path)
    assert merged.json["operators"] == patchy.json["operators"]


@pytest.mark.slow
def test_it_goes_on_where_the_time_ran_out(sweep, patchy, tmp_path):
    first = sweep("patchy", *CELLS, "--time", "0.01", cwd=tmp_path)
    assert "not-run" in verdicts(first).values() and "the time ran out" in first.stderr
    second = sweep("patchy", *CELLS, cwd=tmp_path)
    assert second.json["operators"] == patchy.json["operators"]
    assert f"resuming after {first.json['stats']['programs']} programs" in second.stderr


@pytest.mark.slow
def test_it_starts_again_under_another_contract(sweep, tmp_path):
    limit_to(["abs", "cos", "sub"], "patchy", tmp_path)
    sweep("patchy", "--dtypes", "float32", "--time", "0.01", cwd=tmp_path)
    limit_to(["abs", "sub"], "patchy", tmp_path)
    second = sweep("patchy", "--dtypes", "float32", cwd=tmp_path)
    assert "resuming" not in second.stderr
    assert verdicts(second) == {"abs": "agree", "sub": "differ"}


def test_two_backends_stand_side_by_side(run, sweep, patchy, folder, tmp_path):
    shutil.copytree(folder / "branchsmith-out", tmp_path / "patchy")
    sweep("correct", "--operators", "sub", "--dtypes", "float32", "--out", "correct", cwd=tmp_path)
    merged = run("merge", "patchy", "correct", "--out", "both", cwd=tmp_path)
    assert "\nsub  .X " in merged.stdout
    assert "each cell has young:correct, then young:patchy" in merged.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--operators", "sine"), "OpInfo has no operator 'sine'"),
        (("--dtypes", "float"), "'float' is not one of float32"),
        (("--operators", "gcd", "--dtypes", "float32"), "none of these operators takes"),
    ],
)
def test_wrong_names_are_refused(sweep, flags, message):
    outcome = sweep("correct", *flags)
    assert outcome.status == 2 and message in outcome.stderr
