"""What `blame` says of faults whose place is known, and whether its files do what they claim."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from conftest import skip_on_torch_2_7, version_of

MODEL = """import torch
{set_up}
class Block(torch.nn.Module):
    def __init__(self, is_odd):
        super().__init__()
        self.linear, self.is_odd = torch.nn.Linear(4, 4), is_odd
    def forward(self, x):
        x = self.linear(x).tanh()
        if self.is_odd:
            x = {line}
        return x * 2
def main():
    model = torch.compile(torch.nn.Sequential(Block(False), Block(True), Block(False)){options})
    for step in range(3):
        model(torch.full((2, 4), float(step))).sum().backward()
main()
"""
WRONG_PASS = """import torch._inductor.config
def tidy(graph):
    graph.eliminate_dead_code()
def cos_for_sin(graph):
    for node in graph.find_nodes(op="call_function", target=torch.ops.aten.sin.default):
        node.target = torch.ops.aten.cos.default
torch._inductor.config.post_grad_custom_pre_pass = tidy
torch._inductor.config.post_grad_custom_post_pass = cos_for_sin"""
WRONG_GRADIENT = """def detaching(graph, inputs):
    for node in graph.graph.find_nodes(op="call_method", target="sin"):
        node.op, node.target = "call_function", lambda x: x.sin().detach() + 0 * x
    graph.recompile()
    return graph.forward"""
WRONG_DECOMPOSITION = """import torch._inductor.decomposition
torch._inductor.decomposition.decompositions[torch.ops.aten.sin.default] = lambda x: x.cos()"""
WRONG_IN_A_PAIR = """def fusing(graph, inputs):
    for node in graph.graph.find_nodes(op="call_method", target="sin"):
        if node.args[0].target == "tanh":
            node.target = "cos"
    graph.recompile()
    return graph.forward"""
SCRIPTS = {
    "pass": MODEL.format(set_up=WRONG_PASS, line="x.sin()", options=""),
    "gradient": MODEL.format(set_up=WRONG_GRADIENT, line="x.sin()", options=", backend=detaching"),
    "pair": MODEL.format(set_up=WRONG_IN_A_PAIR, line="x.sin()", options=", backend=fusing"),
    "decomposition": MODEL.format(
        set_up=WRONG_DECOMPOSITION, line="x.sin()", options=', backend="aot_eager_decomp_partition"'
    ),
    "guard": """
        import torch
        without_guards = {"guard_filter_fn": lambda guards: [False] * len(guards)}
        step = torch.compile(lambda x: x * scale, backend="eager", options=without_guards)
        for scale in 2, 3:
            step(torch.ones(2))
    """,
    "capture": """
        import torch
        from torch._dynamo.variables import BuiltinVariable, ConstantVariable
        BuiltinVariable.call_ord = lambda *_: ConstantVariable.create(0)
        @torch.compile(backend="eager")
        def step(x):
            y = x + 1
            code = ord("a")
            return y, code
        step(torch.ones(2))
    """,
    "nameless": """
        import torch
        torch.compile(lambda x: x.sin(), backend=lambda graph, _: lambda x: [x])(torch.ones(2))
    """,
}


@pytest.fixture(scope="module")
def blamed(run, tmp_path_factory):
    folder, done = tmp_path_factory.mktemp("blame"), {}

    def blamed(name):
        source = textwrap.dedent(SCRIPTS[name]).lstrip()
        if name not in done:
            (folder / f"{name}.py").write_text(source)
            done[name] = run("blame", f"{name}.py", "--json", cwd=folder)
        assert done[name].status == 1, done[name].stderr
        assert (folder / f"{name}.py").read_text() == source
        finding = done[name].json["findings"][0]
        return {**finding, **finding["blame"], "text": done[name].stderr}

    return blamed


def status_of(script, environment, before=""):
    code = f"import runpy, torch\n{before}\nrunpy.run_path({script!r}, run_name='__main__')"
    path = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    return subprocess.run(
        [sys.executable, "-c", code], env={**environment, "PATH": path}
    ).returncode


@pytest.mark.parametrize("name", ["pass", "gradient", "decomposition"])
def test_module_line_and_operator(blamed, name):
    found = blamed(name)
    assert (found["module"], found["source"], found["operator"]) == ("1", "x = x.sin()", "sin")
    assert SCRIPTS[name].splitlines()[found["line"] - 1].strip() == found["source"]
    assert (found["limits"], found["backward"]) == ([], name == "gradient")


def test_guilty_pass_is_told_from_the_innocent_one(blamed):
    assert blamed("pass")["component"] == "the custom pass cos_for_sin"
    assert "pre_pass" not in blamed("pass")["workaround"]


def test_decomposition_is_named(blamed):
    assert blamed("decomposition")["component"] == "the decomposition of aten.sin.default"


def test_line_is_not_certain_if_the_fault_needs_two(blamed):
    (limit,) = blamed("pair")["limits"]
    assert "not certain" in limit
    assert "tanh at pair.py:" in limit


def test_mended_script_agrees(blamed, run):
    found = blamed("gradient")
    assert "torch.compiler.disable(lambda: x.sin())()" in found["workaround"]
    assert run("check", found["workaround_script"]).status == 0


def test_graph_has_only_the_wrong_operator_and_runs_without_branchsmith(blamed, environment):
    graph = blamed("gradient")["graph_repro"]
    assert "tanh" not in Path(graph).read_text()
    assert status_of(graph, environment) == 1
    assert status_of(graph, environment, "torch.compiler.set_stance('force_eager')") == 0


def test_guard(blamed):
    skip_on_torch_2_7()
    found = blamed("guard")
    assert "guard" in found["component"]
    assert "torch.compiler.reset()" in found["workaround"]


def test_fault_of_dynamo_outside_any_graph(blamed):
    found = blamed("capture")
    assert (found["source"], found["stage"]) == ('code = ord("a")', "capture")
    assert found["workaround_script"]


def test_it_says_why_it_got_no_further(blamed):
    found = blamed("nameless")
    assert found["graph_repro"] is None
    assert "no global name for its backend" in found["text"]


def test_script_that_agrees_has_nothing_to_blame(run, tmp_path):
    script = "import torch\ntorch.compile(torch.sin, backend='eager')(torch.ones(2))"
    (tmp_path / "fine.py").write_text(script)
    outcome = run("blame", "fine.py", "--json", cwd=tmp_path)
    assert (outcome.status, outcome.json["findings"]) == (0, [])


@pytest.mark.slow
@pytest.mark.skipif(version_of("torch") != (2, 14), reason="shows a bug of torch 2.14")
def test_the_blamed_operators_own_lowering_is_named_before_its_operands(run):
    script = Path(__file__).parents[2] / "corpus/bugs/argmin_after_transpose_physical_index.py"
    (finding,) = run("blame", script, "--json").json["findings"]
    assert finding["blame"]["component"] == "the lowering of aten.argmin.default"
