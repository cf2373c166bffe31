"""Reproducers are short, fail with their fault, pass without it, and say what they lack."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

BACKEND = """import os
def backend(graph, inputs):
    for node in graph.graph.nodes if "MENDED" not in os.environ else ():
        swaps = {"sin": "cos", "mul_": "add_", "clone": "detach", "abs": "absent", "t": "flatten"}
        if node.op == "call_method":
            node.target = swaps.get(node.target, node.target)
    graph.recompile()
    return graph.forward
"""
HEAD = "import torch\nimport mine\nx = torch.ones(2, 2)\n"
SCRIPTS = {
    "value": "print(torch.compile(lambda x: x.sin(), backend=mine.backend)(x).tolist())",
    "slight": """
        def shifted(graph, _):
            return lambda x: [graph(x)[0] + 4e-6]
        y = torch.compile(lambda x: x * 2, backend=shifted)(x.triu())
    """,
    "tiny": "y = torch.compile(lambda x: x.sin() * 1e-7, backend=mine.backend)(x)",
    "tiny_and_slight": """
        def scaled(graph, _):
            return lambda x: [graph(x)[0] * (1 + 1e-10)]
        y = torch.compile(lambda x: x * 1e-7, backend=scaled)(x.double())
    """,
    "shape": "y = torch.compile(lambda x: x.t(), backend=mine.backend)(x)",
    "argument": "torch.compile(lambda x: x.mul_(3).sum() * 0, backend=mine.backend)(x + 1)",
    "sharing": "step = torch.compile(lambda x: x.clone(), backend=mine.backend)\ny = step(x)",
    "error": "torch.compile(lambda x: x.abs(), backend=mine.backend)(x)",
    "caught_error": """
        try:
            torch.compile(lambda x: x.abs(), backend=mine.backend)(x)
        except AttributeError:
            pass
    """,
    "argument_after_an_error": """
        def fails(x):
            x.mul_(3)
            torch._dynamo.graph_break()
            raise KeyError
        try:
            torch.compile(fails, backend=mine.backend)(x)
        except KeyError:
            pass
    """,
    "dropped_setting": """
        import os
        def widen(x):
            torch.set_default_dtype(torch.float64)
            return x + 1
        def dropping(graph, inputs):
            return graph if "MENDED" in os.environ else lambda x: [x + 1]
        torch.compile(widen, backend=dropping)(x)
    """,
    "gradient": """
        step = torch.compile(lambda x: x.clone() * x, backend=mine.backend)
        step(x.requires_grad_()).sum().backward()
    """,
    "iterated": """
        pair = torch.compile(lambda x: (x + 1, x.sin()), backend=mine.backend)
        print([each.tolist() for each in pair(x)])
    """,
    "third_step": """
        def main():
            step = torch.compile(lambda x, n: x.sin() if n == 2 else -x, backend=mine.backend)
            for n in range(5):
                loss = step(x, n)
        if __name__ == "__main__":
            main()
    """,
}


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproducers")
    (folder / "mine.py").write_text(BACKEND)
    for name, source in SCRIPTS.items():
        (folder / f"{name}.py").write_text(HEAD + textwrap.dedent(source))
    return run("check", *(f"{name}.py" for name in SCRIPTS), "--json", cwd=folder)


def replay(script, environment, **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    variables = {**environment, "PATH": path, **variables}
    return subprocess.run([sys.executable, script], env=variables, capture_output=True, text=True)


@pytest.mark.parametrize("name", SCRIPTS)
def test_it_is_short(outcome, name):
    assert len(Path(outcome.case(name)["findings"][0]["repro"]).read_text().splitlines()) <= 50


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({*SCRIPTS} - {"slight", "tiny_and_slight"}))
def test_it_follows_the_fault(outcome, environment, name):
    repro = outcome.case(name)["findings"][0]["repro"]
    assert replay(repro, environment).returncode == 1
    assert replay(repro, environment, MENDED="1").returncode == 0


def test_no_error_is_called_that(outcome, environment):
    assert (
        "not 'no error'"
        in replay(outcome.case("caught_error")["findings"][0]["repro"], environment).stderr
    )


def test_the_issue_has_the_form_that_torch_asks_for(outcome, environment, tmp_path):
    issue = Path(outcome.case("value")["findings"][0]["repro"]).with_name("issue.md").read_text()
    assert "is 0.8414709848078965 in float64, 0.84147096 in eager mode and 0.5403" in issue
    assert "backend=eager: agrees\nbackend=backend: differs\n" in issue
    script = re.search("```python\n(.*?)```", issue, re.S)[1]
    assert script.endswith("torch.testing.assert_close(reproduce(), expected, equal_nan=True)\n")
    (tmp_path / "pasted.py").write_text(script)
    assert "AssertionError" in replay(tmp_path / "pasted.py", environment).stderr


def test_an_error_within_torchs_own_tolerance_is_low_unless_all_numbers_are_tiny(outcome):
    assert outcome.case("slight")["findings"][0]["severity"] == "low"
    assert outcome.case("tiny_and_slight")["findings"][0]["severity"] == "low"
    assert outcome.case("tiny")["findings"][0]["severity"] == "high"


def test_fail_on_lets_other_severities_pass(run, outcome):
    folder = Path(outcome.case("value")["findings"][0]["repro"]).parents[3]
    both = run("check", "error.py", "value.py", "--fail-on", "high", "--json", cwd=folder)
    seen = [(found["severity"], found["fails"]) for found in both.json["findings"]]
    assert (seen, both.status) == ([("high", True), ("loud", False)], 1)
    assert run("check", "error.py", "--fail-on", "high,medium", cwd=folder).status == 0


WRONG_IN_VECTORS = """import torch
from torch._inductor.codegen.cpp import CppVecOverrides
CppVecOverrides.sin = staticmethod(lambda x: f"{x}.cos()")
torch.compiler.config.cache_key_tag = "wrong in vectors"
y = torch.compile(lambda x: x.sin())(torch.ones(64))
"""


@pytest.mark.slow
def test_without_the_vector_isa_it_does_not_say_that_they_agree(run, environment, tmp_path):
    (tmp_path / "vectors.py").write_text(WRONG_IN_VECTORS)
    repro = run("check", "vectors.py", "--json", cwd=tmp_path).json["findings"][0]["repro"]
    cache = str(tmp_path / "cache")
    scalar = replay(
        repro, environment, ATEN_CPU_CAPABILITY="default", TORCHINDUCTOR_CACHE_DIR=cache
    )
    assert (scalar.returncode, "It needs" in scalar.stdout) == (2, True)


def test_replay_command_works_outside_the_environment(run, tmp_path):
    (tmp_path / "wrong.py").write_text(
        "import torch\nwrong = lambda graph, _: lambda x: [x * 1.01]\n"
        "torch.compile(lambda x: x / 3, backend=wrong)(torch.ones(2))\n"
    )
    path = "/usr/bin:" + os.environ["PATH"]
    text = run("check", "wrong.py", cwd=tmp_path, PATH=path).stdout
    assert re.search(r"float64 +element 0 is 0\.333", text), text
    command = re.search("replay +(.*)", text)[1]
    done = subprocess.run(
        command, shell=True, cwd=tmp_path, env={"PATH": path}, capture_output=True
    )
    assert (done.returncode, b"Mismatched" in done.stdout + done.stderr) == (1, True), done.stderr
