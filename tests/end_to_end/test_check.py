"""How `check` runs scripts, and what it says when it cannot compare them."""

import shutil
import subprocess
import sys
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

CALL = "import torch\ntorch.compile(lambda x: x + 1, backend='eager')(torch.ones(2))\n"
WRONG = CALL.replace("import torch", "import faults, torch  # é").replace(
    "'eager'", "faults.off_by_one"
)
SCRIPTS = {
    "as_python_would": (
        "import sys, sibling\n"
        "assert (__name__, sys.argv[1:]) == ('__main__', ['--size', 'a b'])\n"
        f"if __name__ == '__main__':\n    exec({CALL!r})\nsys.exit(0)\n"
    ).encode(),
    "unseeded": (
        b"import random, numpy, torch\n"
        b"x = torch.randn(2) + random.random() + numpy.random.rand()\n"
        b"torch.compile(lambda x: x + torch.rand(2), backend='eager')(x)\n"
    ),
    "fails": f"{CALL}raise ValueError('<&\\x01>')\n".encode(),
    "counts_graphs": (
        b"import torch\ngraphs = []\n"
        b"torch.compile(lambda x: -x, backend=lambda g, _: graphs.append(g) or g)(torch.ones(2))\n"
        b"assert graphs\n"
    ),
    "suppressed": (
        "import torch._dynamo\ntorch._dynamo.config.suppress_errors = True\n"
        + WRONG.replace("off_by_one", "refuses")
    ).encode(),
    "exits_3": f"{CALL}raise SystemExit(3)\n".encode(),
    "bad_syntax": b"def f(:\n",
    "never_compiles": b"import torch\ntorch.compile(abs)\n",
    "disabled": f"import torch\ntorch.compiler.set_stance('force_eager')\n{CALL}".encode(),
    "declined": WRONG.replace("off_by_one", "declines").encode(),
    "refused": CALL.replace("x + 1,", "x + 1 if x.sum() else x, fullgraph=True,").encode(),
    "windows é": ("\ufeff" + WRONG + "'''\\\\'''").replace("\n", "\r\n").encode(),
    "latin": ("# coding: latin-1\n" + WRONG).encode("latin-1"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts with spaces")
    shutil.copy(Path(__file__).with_name("faults.py"), folder)
    (folder / "sibling.py").touch()
    for name, source in SCRIPTS.items():
        (folder / f"{name}.py").write_bytes(source)
    return folder


@pytest.fixture(scope="module")
def outcome(run, folder):
    return run(
        *("check", *(folder / f"{name}.py" for name in SCRIPTS), "--json"),
        *("--junit", folder / "junit.xml", "--", "--size", "a b"),
        GITHUB_ACTIONS="true",
        GITHUB_WORKSPACE=str(folder),
        GITHUB_STEP_SUMMARY=str(folder / "summary.md"),
    )


@pytest.mark.quick
@pytest.mark.parametrize(
    ("name", "verdict", "why"),
    [
        ("as_python_would", "agree", ""),
        ("unseeded", "agree", ""),
        ("fails", "invalid", "fails.py:3: ValueError"),
        ("counts_graphs", "invalid", "AssertionError"),
        ("suppressed", "inconclusive", "failed to compile"),
        ("exits_3", "invalid", "SystemExit: 3"),
        ("bad_syntax", "invalid", "SyntaxError"),
        ("never_compiles", "not-compiled", "never calls"),
        ("disabled", "not-compiled", "never tried a frame"),
        ("declined", "inconclusive", "declined"),
        ("refused", "inconclusive", "refuse"),
    ],
)
def test_verdict(outcome, name, verdict, why):
    case = outcome.case(name)
    assert (case["verdict"], case["explained"]) == (verdict, [])
    assert why in case["why"]


@pytest.mark.quick
@pytest.mark.parametrize("name", ["windows é", "latin"])
def test_encoding_changes_neither_finding_nor_reproducer(outcome, name):
    (finding,) = outcome.case(name)["findings"]
    assert (finding["oracle"], finding["line"], finding["remark"]) == (
        "outputs",
        2 + (name == "latin"),
        "",
    )


@pytest.mark.quick
def test_junit(outcome, folder):
    suite = xml.parse(folder / "junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["13", "2", "9"]
    assert any("ValueError: <& >" in error.get("message") for error in suite.iter("error"))


@pytest.mark.quick
def test_github(outcome, folder):
    assert "\n::error file=latin.py,line=3,title=outputs[backend]%3A result has" in outcome.stderr
    assert "ValueError&#58; &#60;&#38; &#62;" in (folder / "summary.md").read_text()


def test_module_with_a_backend_from_the_working_folder(run, tmp_path):
    shutil.copy(Path(__file__).with_name("faults.py"), tmp_path)
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "model.py").write_text(CALL)
    (tmp_path / "package" / "__main__.py").write_text("from . import model\n")
    (tmp_path / "pyproject.toml").write_text('[tool.branchsmith]\nbackend = "faults:off_by_one"\n')
    (finding,) = run("check", "-m", "package", "--json", cwd=tmp_path).json["findings"]
    assert (finding["backend"], finding["remark"]) == ("faults:off_by_one", "")


def test_case_without_a_comparison_exits_2(run, folder):
    assert run("check", folder / "never_compiles.py", folder / "unseeded.py").status == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.py"], "no such file or folder: missing.py"),
        (["unseeded.py", "--backend", "missing"], "no backend 'missing'"),
        (["unseeded.py", "--backend", "faults:missing"], "no attribute 'missing'"),
        (["unseeded.py", "--python", "missing"], "cannot start missing"),
        (["unseeded.py", "--baseline", "missing"], "no baseline in missing"),
        (["unseeded.py", "--timeout", "-1"], "--timeout"),
        (["unseeded.py", "--epochs=3"], "a script's own arguments go after --"),
        ([], "check needs a script"),
    ],
)
def test_wrong_call_is_one_line(run, folder, arguments, cause):
    outcome = run("check", *arguments, cwd=folder)
    (line,) = outcome.stderr.splitlines()
    assert (outcome.status, outcome.stdout) == (2, "")
    assert cause in line


def test_missing_torch_is_one_line(run, folder, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    outcome = run("check", folder / "unseeded.py", "--python", tmp_path / "bin" / "python")
    (line,) = outcome.stderr.splitlines()
    assert outcome.status == 2
    assert "cannot import torch" in line
