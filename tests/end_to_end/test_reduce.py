"""`reduce`."""

from pathlib import Path

import pytest
from nbformat import v4, write

HERE = str(Path(__file__).parent)

SCRIPT = """
import shutil, sys
import torch
from helper import scale

root = sys.argv[1]
shutil.rmtree(root + "/cache", ignore_errors=True)
log = open(root + "/log", "w")
print("done", file=log, flush=True)

class Block(torch.nn.Module):
    def forward(self, x, history):
        y = x.cos() * scale
        history.append(y.sum())
        if y.max() > 100:
            y = y - 1
        return {"out": torch.add(y, x).tanh(), "steps": len(history)}

model = torch.compile(Block(), dynamic=True)
for size in (3, 4):
    print(model(torch.arange(size * 2.0).view(size, 2), []))
"""


@pytest.mark.quick
def test_reduced_script_is_short_still_flagged_and_harms_nothing(run, tmp_path):
    (tmp_path / "my script.py").write_text(SCRIPT)
    (tmp_path / "helper.py").write_text("scale = 2\n")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "precious").touch()
    backend = ("--backend", "faults:adds_into_subtracts", "--json")
    outcome = run("reduce", "my script.py", *backend, "--", "data", cwd=tmp_path, PYTHONPATH=HERE)
    assert outcome.status == 0
    assert outcome.json["reduced"]["lines"] <= 6
    assert (tmp_path / "my script.py").read_text() == SCRIPT
    assert (tmp_path / "data" / "precious").exists()
    assert (tmp_path / "data" / "log").read_text() == "done\n"
    checked = run("check", "my script_reduced.py", *backend, cwd=tmp_path, PYTHONPATH=HERE)
    (finding,) = checked.json["findings"]
    assert (finding["title"], finding["stage"]) == ("result has another value", "backend")


def test_notebook_that_awaits_is_reduced_to_plain_python(run, tmp_path):
    cells = [
        "import faults, torch\nstep = torch.compile(lambda x: x * 2, backend=faults.off_by_one)",
        "async def steps():\n    yield step(x)",
        "x = torch.ones(2)\n[y async for y in steps()]",
    ]
    write(v4.new_notebook(cells=[*map(v4.new_code_cell, cells)]), tmp_path / "a.ipynb")
    assert run("reduce", "a.ipynb", "--time", "2", cwd=tmp_path, PYTHONPATH=HERE).status == 0
    checked = run("check", "a_reduced.py", "--json", cwd=tmp_path, PYTHONPATH=HERE)
    assert checked.case("a_reduced")["verdict"] == "differ", checked.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("a.py", "--out", "./a.py"), "the script itself"),
        (("b.py",), "no such file"),
        ((".",), "not a folder"),
    ],
)
def test_wrong_call_loses_nothing(run, tmp_path, arguments, cause):
    (tmp_path / "a.py").write_text(SCRIPT)
    outcome = run("reduce", *arguments, cwd=tmp_path)
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
    assert cause in outcome.stderr
    assert (tmp_path / "a.py").read_text() == SCRIPT
