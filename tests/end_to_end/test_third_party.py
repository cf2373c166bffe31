"""The backends of other projects that work by name, against their real packages."""

import importlib.util
import os

import pytest

pytestmark = pytest.mark.slow

# Operators that each gets wrong in the version of ci/extras, and two that it gets right.
WRONG = {
    "openvino": {"relu", "logsigmoid", "avg_pool1d"},
    "tvm": {"add", "var", "__getitem__"},
    "onnxruntime": {"atan2", "log1p"},
}
RIGHT = {"abs", "neg"}


def require(backend):
    if not importlib.util.find_spec(backend):
        pytest.skip(f"needs {backend}")


@pytest.mark.parametrize("backend", WRONG)
def test_a_sweep_tells_wrong_from_right(run, backend):
    require(backend)
    cells = ("--operators", ",".join(WRONG[backend] | RIGHT), "--dtypes", "float32")
    outcome = run("sweep", "--backend", backend, *cells, "--json", "-j1")
    verdicts = {cell["name"]: cell["verdict"] for cell in outcome.json["operators"]}
    assert verdicts == dict.fromkeys(WRONG[backend], "differ") | dict.fromkeys(RIGHT, "agree")
    assert outcome.json["environment"]["backend_version"]


def test_a_sweep_multiplies_integers_by_a_python_float(run):
    require("tvm")
    outcome = run("sweep", "--backend", "tvm", "--operators", "mul", "--dtypes", "int64", "--json")
    first = next(case for case in outcome.json["cases"] if "_function_" in case["path"])
    assert first["verdict"] == "differ"


@pytest.mark.parametrize("backend", WRONG)
def test_doctor_passes_it_and_nothing_is_kept_for_telemetry(run, backend, tmp_path):
    require(backend)
    cache = os.environ.get("BRANCHSMITH_CACHE", os.path.expanduser("~/.cache/branchsmith"))
    outcome = run("doctor", "--backend", backend, HOME=str(tmp_path), BRANCHSMITH_CACHE=cache)
    assert outcome.status == 0
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_onnxruntime_takes_and_returns_complex_numbers(run, tmp_path):
    require("onnxruntime")
    call = "torch.compile(lambda z: z + z)(torch.tensor([1 + 2j, 3j]).conj())"
    (tmp_path / "parts.py").write_text(f"import torch\n{call}")
    case = run("check", "parts.py", "--backend=onnxruntime", "--json", cwd=tmp_path).case("parts")
    assert case["verdict"] == "agree", case["text"]


def test_openvinos_silent_fallback_is_no_pass(run, tmp_path):
    require("openvino")
    (tmp_path / "idle.py").write_text("import torch\ntorch.compile(torch.lgamma)(torch.ones(4))")
    case = run("check", "idle.py", "--backend", "openvino", "--json", cwd=tmp_path).case("idle")
    assert (case["verdict"], case["graph_runs"][0]["by"]) == ("inconclusive", "eager")
