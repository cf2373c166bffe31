"""The guided search, its corpus, and the options that say what programs are made of."""

import json
import sys

import pytest

SMALL = ("--without", "control,overrides,state", "--no-triage", "--json")

RECORDER = """
import json, os, torch
def backend(graph, inputs):
    names, dtypes = set(), set()
    for node in graph.graph.nodes:
        value = node.meta.get("example_value")
        # Dynamo hands a Python number over as a 0-d tensor.
        if torch.is_tensor(value) and (value.dim() or node.op != "placeholder"):
            dtypes.add(str(value.dtype))
            if node.op.startswith("call"):
                names.add(getattr(node.target, "__name__", node.target))
    with open(os.environ["SEEN"], "a") as seen:
        print(json.dumps([sorted(names), sorted(dtypes)]), file=seen)
    return graph
"""


def test_corpus_persists_survives_damage_and_is_minimised(run, tmp_path):
    def fuzz(*more):
        return run("fuzz", *SMALL, "--out", tmp_path, *more)

    first = fuzz("--guided", "--runs", "12", "-j2", "--seed", "1").json
    programs = tmp_path / "corpus" / "eager" / "programs"
    stored = sorted(programs.iterdir())
    assert first["environment"]["search"] == "guided"
    assert first["stats"]["programs"] == 12
    assert first["stats"]["corpus"] == len(stored) > 4

    (programs / "cut").write_text(stored[0].read_text()[:50])
    (programs / "copy").write_text(json.dumps(json.loads(stored[0].read_text()), indent=1))
    second = fuzz("--guided", "--runs", "3", "-j1", "--seed", "2")
    assert f"corpus of {len(stored) + 1} programs" in second.stderr
    assert "cut is not used" in second.stderr
    assert second.json["stats"]["programs"] == 3

    if sys.version_info < (3, 12):
        assert "lines guide the search only from Python 3.12 on" in second.stderr
        return
    before = second.json["stats"]["corpus"]
    minimised = run("fuzz", "--minimize", "--no-triage", "--json", "--out", tmp_path).json["stats"]
    assert minimised["programs"] == before > minimised["corpus"]
    assert len(list(programs.iterdir())) == minimised["corpus"] + 1
    assert (programs / "cut").exists()


def test_limits_hold_in_the_graphs_that_a_backend_gets(run, tmp_path):
    (tmp_path / "recorder.py").write_text(RECORDER)
    seen = tmp_path / "seen"
    limits = ("--operators", "add,mul,torch.relu,sum,gt,cat", "--dtypes", "float32,bool")
    arguments = ("--seed", "1", "--runs", "40", "--no-triage", "--backend", "recorder:backend")
    run("fuzz", *arguments, *limits, "-j1", cwd=tmp_path, SEEN=str(seen))
    graphs = [json.loads(line) for line in seen.read_text().splitlines()]
    names = {name.strip("_").removeprefix("i") for graph in graphs for name in graph[0]}
    assert names == {"add", "mul", "relu", "sum", "gt", "cat"}
    assert {dtype for graph in graphs for dtype in graph[1]} == {"torch.float32", "torch.bool"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--focus", "lists"), "no family or construct 'lists'"),
        (("--focus", "dict", "--without", "state"), "rules out 'dict'"),
        (("--without", "arithmetic"), "may need 'arithmetic'"),
        (("--operators", "add,plus"), "no operator 'plus'"),
        (("--dtypes", "float8"), "no dtype 'float8'"),
        (("--minimize",), "there is no corpus"),
        (("--minimize", "--time", "5"), "excludes"),
    ],
)
def test_wrong_call_names_its_cause(run, arguments, cause):
    outcome = run("fuzz", *arguments)
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
    assert cause in outcome.stderr


@pytest.mark.quick
def test_constructs_lists_what_the_options_take(run):
    listed = run("constructs", "--json").json
    assert "dict" in listed["families"]["state"]
    assert len(listed["operators"]) >= 200
    assert "bfloat16" in run("constructs").stdout
