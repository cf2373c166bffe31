"""`bench`. How small a slowdown it sees is for tests/benchmarks/bench_detection.py to show."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

HERE = Path(__file__).parent

MODEL = """\
import torch

@torch.compile(backend="aot_eager")
def step(x):
    y = x.sin()
    # here
    return y * 2

@torch.compile(backend="eager")
def infer(x):
    assert not torch.is_grad_enabled()
    return (x + 1).sum()

step(torch.ones(1024, requires_grad=True)).sum().backward()
with torch.no_grad():
    infer(torch.ones(2))
    infer(torch.ones(1024))
"""
QUICK = ("--time", "1", "--json")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tmp_path_factory.mktemp("bench")


@pytest.fixture(scope="module")
def saved(run, project):
    (project / "model.py").write_text(MODEL)
    files = ("--save", "base.json", "--benchmark-json", "google.json")
    outcome = run("bench", "model.py", *files, *QUICK, cwd=project)
    assert outcome.status == 0, outcome.stderr
    return {each["function"]: each for each in outcome.json["benchmarks"]}


@pytest.fixture(scope="module")
def broken(run, project, saved):
    (project / "model.py").write_text(MODEL.replace("# here", "torch._dynamo.graph_break()"))
    files = ("--compare", "base.json", "--junit", "junit.xml", "--markdown", "table.md")
    return run("bench", "model.py", *files, *QUICK, cwd=project)


@pytest.mark.quick
def test_each_function_has_its_own_counts(saved):
    counts = {name: each["counts"] for name, each in saved.items()}
    assert [(x["graphs"], x["breaks"], x["recompiles"]) for x in counts.values()] == [
        (1, 0, 0),
        (2, 0, 1),
    ]
    assert counts["infer"]["guards"] > counts["step"]["guards"] > 0


@pytest.mark.quick
def test_only_what_a_function_goes_through_is_timed(saved):
    timed = {
        name: {metric for metric, figures in each["metrics"].items() if figures.get("seconds")}
        for name, each in saved.items()
    }
    assert timed["step"] - timed["infer"] == {"backward", "cold_aten", "warm_aten"}
    assert {"forward", "guard_time", "cold_capture", "warm_compile"} <= timed["infer"]


@pytest.mark.quick
def test_peak_memory_is_that_of_the_calls_tensors(saved):
    assert saved["infer"]["metrics"]["peak_memory"]["bytes"] == pytest.approx(4096, abs=32)


def test_google_benchmarks_format_has_a_repetition_for_each_process(saved, project):
    runs = json.loads((project / "google.json").read_text())["benchmarks"]
    forward = [each for each in runs if each["name"] == "model.py/step/forward"]
    assert [each["repetition_index"] for each in forward] == [0, 1, 2, 3]


def test_added_break_is_a_regression_in_every_format(broken, project):
    found = [(x["function"], x["metric"], x["phase"]) for x in broken.json["regressions"]]
    assert (broken.status, ("step", "breaks", "capture") in found) == (1, True)
    assert (
        "| breaks | 0 | 1 | +1 | **regression in capture** |" in (project / "table.md").read_text()
    )
    test = ElementTree.parse(project / "junit.xml").find(".//testcase")
    assert (test.get("name"), test[0].tag) == ("model.py: step", "failure")
    assert "`branchsmith graphs model.py` says where and why" in broken.stderr


def test_report_has_the_history(run, broken, project):
    assert run("report", cwd=project).status == 0
    assert "breaks from 0 to 1 at" in (project / "branchsmith-out" / "report.html").read_text()


@pytest.mark.slow
def test_script_may_set_environment_variables(run, tmp_path):
    setting = "import os\nos.environ.update({f'SETTING_{n}': 'on' for n in range(500)})\n"
    (tmp_path / "model.py").write_text(setting + MODEL)
    # glibc then overwrites what is freed, such as the environment that has been outgrown.
    outcome = run("bench", "model.py", *QUICK, cwd=tmp_path, MALLOC_PERTURB_="165")
    assert (outcome.json["no_result"], len(outcome.json["benchmarks"])) == ([], 2)


def test_json_says_why_a_timed_run_has_no_result(run, tmp_path):
    dies = "import os\nif 'caches-' in os.environ['TORCHINDUCTOR_CACHE_DIR']:\n    os.abort()\n"
    (tmp_path / "model.py").write_text(MODEL + dies)
    outcome = run("bench", "model.py", *QUICK, cwd=tmp_path)
    assert outcome.status == 2
    assert outcome.json["no_result"] == [
        {"path": "model.py", "why": "a timed run crashed: SIGABRT"}
    ]


def test_wrong_answer_is_no_result(run, tmp_path):
    (tmp_path / "wrong.py").write_text("import torch\ntorch.compile(torch.sin)(torch.ones(2))")
    flags = ("wrong.py", "--backend", "faults:off_by_one", "--save", "base.json", "--json")
    outcome = run("bench", *flags, cwd=tmp_path, PYTHONPATH=str(HERE))
    assert (outcome.status, outcome.json["benchmarks"]) == (2, [])
    assert outcome.json["findings"][0]["stage"] == "backend"
    assert not (tmp_path / "base.json").exists()


def test_bisect_skips_a_broken_commit_and_stops_at_a_wrong_call(run, saved, project):
    bisect = ("bench", "model.py", "--bisect", "--compare")
    assert run(*bisect, "base.json", "--python", "false", cwd=project).status == 125
    assert run(*bisect, "model.py", cwd=project).status == 128


TRAINING_THEN_EVALUATION = """\
import torch
net = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.Dropout())
compiled = torch.compile(net, backend="aot_eager")
compiled(torch.randn(4, 8)).sum().backward()
net.eval()
with torch.no_grad():
    compiled(torch.randn(4, 8))
"""


@pytest.mark.slow
def test_a_flag_makes_another_way_of_calling(run, tmp_path):
    (tmp_path / "model.py").write_text(
        "import torch\n"
        "f = torch.compile(lambda x, mode: x @ x if mode == 'prefill' else -x, backend='eager')\n"
        "f(torch.ones(4, 4), mode='prefill'), f(torch.ones(4, 4), mode='decode')\n"
    )
    outcome = run("bench", "model.py", *QUICK, cwd=tmp_path)
    names = [each["function"] for each in outcome.json["benchmarks"]]
    assert names == ["<lambda>", "<lambda> (float32, mode='prefill')"]


def test_each_way_of_calling_a_function_is_timed(run, tmp_path):
    (tmp_path / "model.py").write_text(TRAINING_THEN_EVALUATION)
    outcome = run("bench", "model.py", *QUICK, cwd=tmp_path)
    timed = {each["function"]: each["metrics"] for each in outcome.json["benchmarks"]}
    assert list(timed) == ["Sequential", "Sequential (training, float32)"]
    assert [("forward" in x, "backward" in x) for x in timed.values()] == [
        (True, False),
        (True, True),
    ]
