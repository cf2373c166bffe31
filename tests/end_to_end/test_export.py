"""An exported program or a package must agree with its module, or refuse the input."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from conftest import version_of

MODEL = """\
import contextlib, copy, io, tempfile, threading, torch

class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.norm = torch.nn.Linear(3, 3), torch.nn.BatchNorm1d(3)
        self.lock = threading.Lock()

    def forward(self, x):
        y = self.norm(self.layer(x)).sin()
        return torch.cond(x[0, 0] > 0, lambda v: v * 2, lambda v: v - 1, (y,))

def spoil(program):
    (node,) = program.graph.find_nodes(op="call_function", target=torch.ops.aten.sin.default)
    node.target = torch.ops.aten.cos.default
    program.graph_module.recompile()
    return program

def saved_and_loaded(program):
    with tempfile.TemporaryFile() as file:
        torch.export.save(program, file)
        file.seek(0)
        return torch.export.load(file)

model, x = Model(), torch.randn(4, 3)
program = torch.export.export(model, (x,))
"""
SCRIPTS = {
    # What happens to the source later must not count against the program.
    "trained": """
exported = program.module()
model.eval()
optimizer = torch.optim.SGD(exported.parameters(), 0.1)
for _ in range(2):
    exported(torch.randn(4, 3)).square().sum().backward()
    optimizer.step()
""",
    "loaded": """
exported = saved_and_loaded(program.run_decompositions()).module()
model.layer.weight.data.zero_()
exported(x), exported(-x)
""",
    "refusing": """
exported = program.module()
try:
    exported(torch.randn(5, 3))
    raise SystemExit("it has taken another batch")
except (AssertionError, RuntimeError):
    exported(x)
""",
    "refusing_its_example": """
first = next(node for node in program.graph.nodes if node.op == "call_function")
with program.graph.inserting_before(first):
    refusal = (False, "Runtime assertion failed")
    program.graph.call_function(torch.ops.aten._assert_scalar.default, refusal)
program.graph_module.recompile()
program.module()(x)
""",
    "hooked": """
exported = copy.deepcopy(program).module()
exported.register_forward_pre_hook(lambda module, args: (args[0] + 1,))
exported.register_forward_hook(lambda module, args, result: result.softmax(-1))
exported(x), exported(-x)
""",
    "with_settings": """
def scale():
    return options["scale"]

class Scaled(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.shift = torch.ones(3)

    def forward(self, x):
        return x * scale() + self.shift

scaled, options = Scaled(), {"scale": 2}
exported = torch.export.export(scaled, (x,)).module()
options["scale"] = 3
scaled.shift.mul_(2)
exported(x), exported(-x)
assert options == {"scale": 3}
""",
    "lowered_under_autocast": """
with torch.autocast("cpu", torch.bfloat16):
    exported = torch.export.export(model.layer, (x,)).run_decompositions().module()
exported(x), exported(-x)
""",
    "only_refused": """
with contextlib.suppress(AssertionError, RuntimeError):
    program.module()(torch.randn(5, 3))
""",
    "failing_on_a_legal_batch": """
shapes = [{0: torch.export.Dim("batch")}]
program = torch.export.export(torch.nn.Flatten(0), (x,), dynamic_shapes=shapes)
node = [*program.graph.nodes][-2]
node.target, node.args = torch.ops.aten.reshape.default, (node.args[0], [12])
with contextlib.suppress(RuntimeError):
    program.module()(torch.randn(5, 3))
""",
    "spoilt": "copy.deepcopy(spoil(program).module())(x)",
    "spoilt_later": """
loaded = saved_and_loaded(program)
loaded.module()(x)
spoil(saved_and_loaded(program)).module()(x)
""",
    "spoilt_gradient": """
class Square(torch.nn.Module):
    def forward(self, x):
        return (x.detach() if torch.compiler.is_exporting() else x) * x

torch.export.export(Square(), (x,)).module()(x.requires_grad_()).sum().backward()
""",
    "foreign": """
torch.compile(torch.sin, backend="eager")(x)
torch.export.save(program, file := io.BytesIO())
torch.export.load(io.BytesIO(file.getvalue() + b"\\0")).module()(x)
""",
}
ALIASED_EXAMPLE = """\
import torch

class Gap(torch.nn.Module):
    def forward(self, a, b):
        return a - b

x = torch.ones(2)
torch.export.export(Gap(), (x, x)).module()(x, x)
"""
PACKAGED = """
import torch._inductor.config
if {is_spoilt}:
    def to_cosine(graph):
        for node in graph.find_nodes(op="call_function", target=torch.ops.aten.sin.default):
            node.target = torch.ops.aten.cos.default
    torch._inductor.config.post_grad_custom_post_pass = to_cosine
program = torch.export.export(model.eval(), (x,))
package = torch._inductor.aoti_load_package(torch._inductor.aoti_compile_and_package(program))
model.layer.weight.data.zero_()
package(x), copy.deepcopy(package)(-x)
"""
PACKAGED_IN_CHILDREN = """\
import multiprocessing, torch, torch._inductor.config

def to_cosine(graph):
    for node in graph.find_nodes(op="call_function", target=torch.ops.aten.tanh.default):
        node.target = torch.ops.aten.cos.default

def serve(custom_pass):
    torch._inductor.config.post_grad_custom_post_pass = custom_pass
    program = torch.export.export(torch.nn.Tanh(), (torch.ones(4),))
    path = torch._inductor.aoti_compile_and_package(program)
    torch._inductor.aoti_load_package(path)(torch.ones(4))

for custom_pass in (None, to_cosine):
    child = multiprocessing.get_context("fork").Process(target=serve, args=(custom_pass,))
    child.start()
    child.join()
"""
PACKAGED_WITH_DROPOUT = """\
import torch

model = torch.nn.Sequential(torch.nn.Linear(8, 32), torch.nn.Dropout(0.3))
x = torch.randn(16, 8)
with torch.autocast("cpu", torch.bfloat16):
    path = torch._inductor.aoti_compile_and_package(torch.export.export(model, (x,)))
torch._inductor.aoti_load_package(path)(x)
"""
SPOILT_EXPORT = """\
import torch.export
def module(program, original=torch.export.ExportedProgram.module):
    made = original(program)
    for node in made.graph.nodes:
        if node.target is torch.ops.aten.sin.default:
            node.target = torch.ops.aten.cos.default
    made.recompile()
    return made
torch.export.ExportedProgram.module = module
"""


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for name, rest in SCRIPTS.items():
        (folder / f"{name}.py").write_text(MODEL + rest)
    return run("check", folder, "--json", cwd=folder)


@pytest.mark.parametrize(
    "name", ["trained", "loaded", "hooked", "with_settings", "lowered_under_autocast"]
)
def test_correct_program_agrees(outcome, name):
    case = outcome.case(name)
    assert case["verdict"] == "agree", case["text"]
    assert case["compared"]["calls"] == 2


def test_a_refusal_is_named(outcome):
    case = outcome.case("refusing")
    assert "Model refuses call 1" in case["text"]
    assert (case["verdict"], case["compared"]["calls"], case["calls"]) == ("agree", 1, 2)


def test_a_program_may_not_refuse_its_own_example(outcome):
    (finding,) = outcome.case("refusing_its_example")["findings"]
    assert "Runtime assertion failed" in finding["compiled"]


def test_refusals_alone_are_no_pass(outcome):
    assert outcome.case("only_refused")["verdict"] == "inconclusive"


def test_an_error_for_a_size_that_the_guards_let_through_is_no_refusal(outcome):
    (finding,) = outcome.case("failing_on_a_legal_batch")["findings"]
    assert "RuntimeError" in finding["title"]


@pytest.mark.parametrize(("name", "call"), [("spoilt", 1), ("spoilt_later", 2)])
def test_wrong_program_differs(outcome, name, call):
    finding = outcome.case(name)["findings"][0]
    assert (finding["backend"], finding["stage"], finding["call"]) == ("export", "capture", call)
    assert finding["remark"] == ""


def test_a_wrong_gradient_has_a_short_reproducer(outcome):
    finding = outcome.case("spoilt_gradient")["findings"][0]
    assert finding["title"] == "gradient has another value"
    assert "return watched.grad" in Path(finding["repro"]).read_text()


def test_a_program_without_its_module_is_no_pass(outcome):
    case = outcome.case("foreign")
    assert case["verdict"] == "inconclusive"
    assert any("has not exported itself" in each for each in case["not_compared"])


@pytest.mark.skipif(version_of("torch") != (2, 14), reason="shows a bug of torch 2.14")
def test_exploring_parts_the_arguments_that_were_one(run, tmp_path):
    (tmp_path / "aliased.py").write_text(ALIASED_EXAMPLE)
    findings = run("check", "aliased.py", "--explore", "--json", cwd=tmp_path).json["findings"]
    assert "inputs[0] = stacked(inputs[0])" in [finding["explored"] for finding in findings]


def test_a_campaign_exports_its_programs(run):
    done = run("fuzz", "--frontend=export", "--seed=1", "--runs=6", "--no-triage", "-j1", "--json")
    assert done.json["environment"]["backend"] == "export"
    assert sum(case["verdict"] == "agree" and case["graphs"] for case in done.json["cases"]) >= 3


@pytest.mark.slow
def test_a_campaigns_reproducer_is_short(run, environment, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SPOILT_EXPORT)
    spoilt = {"PYTHONPATH": str(tmp_path)}
    arguments = ("--seed=1", "--runs=4", "--operators=sin,add", "--dtypes=float32", "-j1", "--json")
    done = run("fuzz", "--frontend=export", *arguments, cwd=tmp_path, **spoilt)
    finding = done.json["findings"][0]
    assert finding["severity"] == "high"
    assert len(Path(finding["repro"]).read_text().splitlines()) < 70
    for variables, status in ((spoilt, 1), ({}, 0)):
        replayed = subprocess.run([sys.executable, finding["repro"]], env=environment | variables)
        assert replayed.returncode == status


def test_a_generated_arm_runs_in_any_dtype_that_a_mutant_may_have(run, tmp_path):
    only = ("--backend=aot_eager", "--focus=branch_in_graph", "--seed=1", "--count=30")
    run("generate", *only, "--out", tmp_path)
    text = "".join(path.read_text() for path in tmp_path.glob("*.py"))
    arms = set(re.findall(r"lambda v: \((.*?)\)\.contiguous\(\), ", text))
    assert any("softmax" in arm for arm in arms)
    for arm in arms:
        for dtype in (torch.bool, torch.int8, torch.bfloat16):
            v = torch.ones([2] * 5, dtype=dtype)
            assert eval(arm, {"v": v}).shape == v.shape


@pytest.mark.slow
def test_a_campaign_says_which_operators_reached_aotinductor(run):
    arguments = ("--seed=1", "--runs=2", "--operators=add,mul", "--dtypes=float32", "--no-triage")
    reached = run("fuzz", "--frontend=aoti", *arguments, "-j1", "--json").json["reached"]
    assert "float32" in reached.get("add", reached.get("mul"))


@pytest.mark.slow
def test_packages(run, environment, tmp_path):
    for name, is_spoilt in (("right", False), ("wrong", True)):
        (tmp_path / f"{name}.py").write_text(MODEL + PACKAGED.format(is_spoilt=is_spoilt))
    outcome = run("check", tmp_path, "--json", cwd=tmp_path)
    assert outcome.case("right")["verdict"] == "agree", outcome.case("right")["text"]
    (finding,) = outcome.case("wrong")["findings"]
    assert (finding["backend"], finding["stage"]) == ("aoti", "backend")
    assert subprocess.run([sys.executable, finding["repro"]], env=environment).returncode == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdict"),
    [(PACKAGED_IN_CHILDREN, "differ"), (PACKAGED_WITH_DROPOUT, "agree")],
    ids=["in_children", "with_dropout_and_autocast"],
)
def test_a_package_is_judged_as_it_was_built(run, tmp_path, source, verdict):
    (tmp_path / "serve.py").write_text(source)
    case = run("check", "serve.py", "--json", cwd=tmp_path).case("serve")
    assert case["verdict"] == verdict, case["text"]
