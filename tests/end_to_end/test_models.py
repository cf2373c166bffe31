"""Pretrained models. They need transformers in the interpreter that BRANCHSMITH_PYTHON names."""

from pathlib import Path

import pytest

MODELS = Path(__file__).parents[1] / "models"
NAMES = ["distilgpt2", "t5", "distilbert", "resnet18"]

pytestmark = pytest.mark.slow


def check(run, backend, *arguments):
    script = MODELS / "pretrained.py"
    command = ("check", script, "--backend", backend, "--json", "--", *arguments)
    return run(*command, PYTHONPATH=str(MODELS)).case("pretrained")


@pytest.mark.parametrize("backend", ["eager", "aot_eager", "inductor"])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize("task", ["infer", "train"])
@pytest.mark.parametrize("model", NAMES)
def test_no_false_alarm(run, model, task, dtype, backend):
    case = check(run, backend, model, task, dtype)
    assert case["verdict"] == "agree", case["text"]
    assert case["graphs"] > 0


@pytest.mark.parametrize("backend", ["eager", "inductor"])
@pytest.mark.parametrize(
    ("fault", "task", "subject"), [("layer", "infer", "result"), ("gradient", "train", "gradient")]
)
@pytest.mark.parametrize("model", NAMES)
def test_one_per_cent_is_caught(run, model, fault, task, subject, backend):
    case = check(run, f"one_per_cent:{fault}_{backend}", model, task, "float32")
    assert [finding["title"] for finding in case["findings"]][:1] == [
        f"{subject} has another value"
    ]


@pytest.mark.parametrize("model", ["distilbert", "resnet18"])
@pytest.mark.parametrize(("fault", "verdict"), [([], "agree"), (["--fault"], "differ")])
def test_a_package_with_a_dynamic_batch(run, model, fault, verdict):
    case = run("check", MODELS / "packaged.py", "--json", "--", model, *fault).case("packaged")
    assert case["verdict"] == verdict, case["text"]


@pytest.mark.parametrize(
    ("backend", "verdict"), [("inductor", "agree"), ("one_per_cent:gradient_inductor", "differ")]
)
def test_hugging_faces_trainer(run, backend, verdict):
    command = ("check", MODELS / "trainer.py", "--backend", backend, "--json")
    case = run(*command, PYTHONPATH=str(MODELS)).case("trainer")
    assert case["verdict"] == verdict, case["text"]
