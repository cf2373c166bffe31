"""Thunder on the CPU."""

import importlib.util

import pytest

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("thunder"), reason="needs Thunder")

# Thunder has no `unique`, whose size keeps it from Inductor too, so no C++ is compiled.
MODEL = """\
import torch
{}
torch._dynamo.config.capture_dynamic_output_shape_ops = True
torch.compile(lambda x: (x.sin() * 2, torch.unique(x)))(torch.ones(3))
"""
SCRIPTS = {
    "correct": "",
    "lossy_split": (
        "import thunder.dynamo.compiler as compiler\n"
        "def lose(graph):\n"
        "    (sin,) = graph.graph.find_nodes(op='call_method', target='sin')\n"
        "    sin.replace_all_uses_with(sin.args[0])\n"
        "    graph.graph.erase_node(sin)\n"
        "compiler.remove_empty_autocast = lose"
    ),
}


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thunder")
    for name, preamble in SCRIPTS.items():
        (folder / f"{name}.py").write_text(MODEL.format(preamble))
    flags = ("--backend", "thunder", "--backend-option", "fusion_type=consecutive")
    return run("check", ".", *flags, "--json", "-j1", cwd=folder)


def test_its_split_is_recorded(outcome):
    case = outcome.case("correct")
    assert (case["verdict"], case["submodules"]) == ("agree", 2)
    assert [reason.partition(":")[0] for reason in case["cuts"]] == ["unique"]


def test_split_that_loses_an_operator_is_a_finding(outcome):
    (finding,) = outcome.case("lossy_split")["findings"]
    assert "Thunder's split loses {'sin': 1}" in finding["compiled"]
    assert (finding["stage"], finding["backend"]) == (
        "split",
        'thunder({"fusion_type":"consecutive"})',
    )
