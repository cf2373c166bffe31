"""A torch whose private API has moved never gives a pass."""

from pathlib import Path

CALL = "import torch\ntorch.compile(lambda x: x + 1, backend={})(torch.ones(2))\n"


def check_with(change, run, folder):
    (folder / "sitecustomize.py").write_text(f"import torch._dynamo\n{change}\n")
    (folder / "right.py").write_text(CALL.format("'eager'"))
    (folder / "wrong.py").write_text("import faults\n" + CALL.format("faults.off_by_one"))
    path = f"{folder}:{Path(__file__).parent}"
    return run("check", "right.py", "wrong.py", "--json", "-j1", cwd=folder, PYTHONPATH=path)


def test_minor_loss_is_named_and_differences_still_show(run, tmp_path):
    # Dynamo goes on calling the function, but no longer through the name that we hook.
    outcome = check_with(
        "import types\nfrom torch._dynamo import convert_frame as module\n"
        "class Deaf(types.ModuleType):\n"
        "    def __setattr__(self, name, value):\n"
        "        if 'recompilation_reasons' not in name: super().__setattr__(name, value)\n"
        "module.__class__ = Deaf",
        run,
        tmp_path,
    )
    assert outcome.json["environment"]["lost"].startswith("seeing recompiles (torch._dynamo.")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["inconclusive", "differ"]
    assert "seeing recompiles" in outcome.case("right")["why"]


def test_vital_loss_is_one_line(run, tmp_path):
    outcome = check_with("del torch._C._is_fwd_grad_enabled", run, tmp_path)
    (line,) = outcome.stderr.splitlines()
    assert (outcome.status, outcome.stdout) == (2, "")
    assert "has lost: reading torch's global state" in line


def test_old_torch_is_refused_before_the_build(run, tmp_path):
    (tmp_path / "torch.py").write_text("__version__ = '2.6.0+cpu'")
    outcome = run("doctor", PYTHONPATH=str(tmp_path))
    assert outcome.status == 2
    assert "has torch 2.6.0+cpu, and branchsmith needs 2.7 or later" in outcome.stderr
