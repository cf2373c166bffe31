"""`graphs`."""

import json
import runpy
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import torch

MODEL = """\
import torch

class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(3, 3)

    def forward(self, x):
        h = self.layer(x).sigmoid() * 2
        if x.sum() > 0:
            h = h.sin()
            if x.max() > 50:
                return h.exp()
            return h + x
        return h.cos()

result = torch.compile(Model())(torch.ones(2, 3))
result.sum().backward()
"""


def write(run, folder, *flags):
    (folder / "model.py").write_text(MODEL)
    outcome = run("graphs", "model.py", "--out", "graphs", "--json", *flags, cwd=folder)
    assert outcome.status == 0, outcome.stderr
    return folder / "graphs"


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def listed(folder, what):
    return [each for frame in manifest_of(folder)["frames"] for each in frame[what]]


@pytest.fixture(scope="module")
def aten(run, tmp_path_factory):
    return write(run, tmp_path_factory.mktemp("aten"), "--ir", "aten")


@pytest.fixture(scope="module")
def explored(run, tmp_path_factory):
    flags = ("--explore", "--backend", "aot_eager", "--supports", "linear,mul,sum,gt")
    return write(run, tmp_path_factory.mktemp("torch"), *flags, "--save-inputs", "--benchmarks")


def test_every_graph_that_was_reached_is_written_in_aten(aten):
    graphs = listed(aten, "graphs")
    names = [f"graph{number}{kind}.py" for number in (1, 2, 3) for kind in ("", "_backward")]
    assert [graph["file"] for graph in graphs] == names
    assert sorted(file.name for file in aten.glob("*.py")) == names
    assert all(name.startswith("aten.") for graph in graphs for name in graph["operators"])
    assert all(graph["reproduces"] for graph in graphs)


def test_graphs_give_the_models_result(aten, monkeypatch):
    monkeypatch.setattr(torch, "compile", lambda model: model)
    torch.manual_seed(0)
    expected = runpy.run_path(str(aten.parent / "model.py"))["result"]
    last = runpy.run_path(str(aten / "graph3.py"))
    assert torch.equal(last["run"](last["Graph"](), last["inputs"]())[0], expected)


def test_graph_that_is_changed_fails_on_its_own(aten):
    source = (aten / "graph2.py").read_text()
    (aten / "graph2.py").write_text(source.replace("aten.sin.", "aten.tan."))
    done = subprocess.run([sys.executable, aten / "graph2.py"], capture_output=True, text=True)
    (aten / "graph2.py").write_text(source)
    assert (done.returncode, "not close" in done.stderr) == (1, True)


def test_manifest_has_the_tree_and_what_was_not_captured(aten):
    manifest = manifest_of(aten)
    tree = [(frame["parent"], frame["line"], frame["resumes"]) for frame in manifest["frames"]]
    assert tree == [(None, 8, False), (0, 11, True), (1, 14, True)]
    assert all(frame["guards"] for frame in manifest["frames"])
    gaps = [(gap["kind"], *gap["lines"]) for gap in manifest["not_captured"]]
    assert gaps == [
        ("break", 10, 10),
        ("unreached", 15, 15),
        ("break", 12, 12),
        ("unreached", 13, 13),
    ]


def test_picture_has_the_operators(aten):
    assert "aten.sin.default" in "".join(
        ElementTree.parse(aten / "graph2.svg").getroot().itertext()
    )


def test_exploring_reaches_the_other_branches(explored):
    operators = {name for graph in listed(explored, "graphs") for name in graph["operators"]}
    assert {"exp", "cos"} <= operators
    assert {gap["kind"] for gap in manifest_of(explored)["not_captured"]} == {"break"}


def test_submodules_have_reproducers_and_benchmarks(explored):
    first = [(each["file"], each["reason"]) for each in listed(explored, "submodules")[:3]]
    assert first == [
        ("submodules/graph1_aot_eager_1.py", ""),
        ("submodules/graph1_eager_2.py", "sigmoid is not supported"),
        ("submodules/graph1_aot_eager_3.py", "what follows is supported"),
    ]
    stem = explored / "submodules" / "graph1_aot_eager_1"
    done = subprocess.run([sys.executable, f"{stem}.py"], capture_output=True, text=True)
    assert (done.returncode, "agrees with eager" in done.stdout) == (0, True)
    timed = [sys.executable, "-m", "pytest", f"{stem}_benchmark.py", "-k", "not inductor"]
    done = subprocess.run([*timed, "--benchmark-max-time=0.01"], capture_output=True, text=True)
    assert "2 passed, 1 deselected" in done.stdout


def test_users_files_are_not_overwritten(run, tmp_path):
    (tmp_path / "model.py").write_text("import torch\ntorch.compile(torch.sin)(torch.ones(1))")
    (tmp_path / "graph1.py").write_text("mine")
    outcome = run("graphs", "model.py", "--out", ".", cwd=tmp_path)
    assert (outcome.status, (tmp_path / "graph1.py").read_text()) == (2, "mine")
    assert "would be overwritten" in outcome.stderr
