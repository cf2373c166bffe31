"""Inductor's Triton kernels, without a GPU."""

import pytest

MODEL = """\
import torch, torch._inductor.config
{}
x = torch.linspace(-2, 2, 24).view(4, 6).requires_grad_()
torch.compile(lambda x: (x.relu() * 3).softmax(-1))(x)[0, 1].backward()
"""
PLANT = "torch._inductor.config.triton.inject_relu_bug_TESTING_ONLY = {!r}"
SCRIPTS = {
    "correct": "",
    "wrong_kernel": PLANT.format("accuracy"),
    # The interpreter would accept it.
    "uncompilable_kernel": (
        "from torch._inductor.codegen.triton import TritonOverrides\n"
        "TritonOverrides.relu = staticmethod(lambda x: f'{x} * {{1: 1}}[1]')"
    ),
    "weak_interpreter": (
        "from triton.runtime import interpreter\ninterpreter.InterpreterBuilder.create_fmul = None"
    ),
}
# Stands for a bug that needs what only `aot_eager` and Inductor ask of AOTAutograd.
FAULT_IN_LOWERING = """\
import torch
from torch._dynamo.backends import common
def lower(graph, inputs, stock=common.aot_module_simplified, **options):
    is_wrong = options.get("keep_inference_input_mutations")
    return (lambda x: (x + 1,)) if is_wrong else stock(graph, inputs, **options)
common.aot_module_simplified = lower
torch.compile(lambda x: x * 3)(torch.ones(2))
"""


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    pytest.importorskip("triton", minversion="3.6")
    folder = tmp_path_factory.mktemp("triton")
    for name, preamble in SCRIPTS.items():
        (folder / f"{name}.py").write_text(MODEL.format(preamble))
    (folder / "fault_in_lowering.py").write_text(FAULT_IN_LOWERING)
    (folder / "flex.py").write_text(
        "import torch\nfrom torch.nn.attention.flex_attention import flex_attention\n"
        "torch.compile(flex_attention)(*[torch.ones(1, 1, 4, 16) for _ in range(3)])"
    )
    flags = ("--backend", "inductor-triton", "--arch", "sm_80", "--json", "-j1")
    # The caches cannot see what these scripts plant.
    return run("check", ".", *flags, cwd=folder, TORCHINDUCTOR_FORCE_DISABLE_CACHES="1")


def test_kernels_are_run_and_compiled(outcome):
    case = outcome.case("correct")
    assert (case["verdict"], outcome.json["interpreted"]) == ("agree", True)
    assert "interpreter" in case["text"]
    assert case["cubins"] == case["triton_kernels"] >= 2
    assert outcome.json["environment"]["arch"] == "sm_80"


def test_stand_ins_that_no_longer_fit_are_no_finding(run, outcome, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from torch._inductor.runtime.triton_heuristics import GridExpr\ndel GridExpr.from_meta"
    )
    refusal = run("fuzz", "--backend", "inductor-triton", "-j1", PYTHONPATH=str(tmp_path))
    assert refusal.status == 2
    assert "cannot use the backend 'inductor-triton' with torch" in refusal.stderr


def test_template_that_only_a_gpu_has_is_declined(outcome):
    assert "no Triton template" in outcome.case("flex")["why"]


def test_wrong_kernel_is_caught(outcome):
    (finding,) = outcome.case("wrong_kernel")["findings"]
    assert (finding["oracle"], finding["stage"], finding["remark"]) == ("outputs", "backend", "")
    assert finding["diverges"]["operator"] == "relu"


def test_options_reach_inductor_beside_the_architecture(run, outcome, tmp_path):
    (tmp_path / "plain.py").write_text(MODEL.format(""))
    option = ("--backend-option", "triton.inject_relu_bug_TESTING_ONLY=accuracy")
    flags = ("--backend", "inductor-triton", "--arch", "sm_80", *option, "--json", "-j1")
    planted = run("check", "plain.py", *flags, cwd=tmp_path)
    assert planted.case("plain")["verdict"] == "differ"
    assert planted.json["environment"]["arch"] == "sm_80"


def test_kernel_that_does_not_compile_is_a_finding(outcome):
    (finding,) = outcome.case("uncompilable_kernel")["findings"]
    assert (finding["oracle"], finding["stage"]) == ("errors", "backend")
    assert "Triton cannot compile a kernel" in finding["compiled"]


def test_inductor_is_not_blamed_for_its_lowering(outcome):
    (finding,) = outcome.case("fault_in_lowering")["findings"]
    assert finding["stage"] == "aten"


def test_interpreters_shortcoming_is_inconclusive(outcome):
    case = outcome.case("weak_interpreter")
    assert (case["verdict"], case["findings"]) == ("inconclusive", [])
    assert "Triton's interpreter cannot run a kernel" in case["why"]
