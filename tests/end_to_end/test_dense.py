"""Dense programs under Inductor: kernels built together, guarded memory and planted faults."""

import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FAULTS = HERE.parent / "benchmarks/inductor_faults"
ANY_TAIL = FAULTS / "seen/any_tail_unmasked.py"
RENAMING = """\
# /// fault
# module = "torch._inductor.{module}"
# old = "{before}cpp_pybinding("
# new = "{before}cpp_binding("
# ///
"""
WHOLE_VECTOR_STORED = """\
# /// fault
# module = "torch._inductor.codegen.cpp"
# old = "{value}.store({var_expr}, {cexpr_index(self.num_elems)});"
# new = "{value}.store({var_expr});"
# ///
"""
ONE_ROW_TRANSPOSED = """\
# /// fault
# module = "torch._inductor.codegen.cpp"
# old = "({src}, {ld_src}, {dst}, {ld_dst});"
# new = "({src}, 0, {dst}, {ld_dst});"
# ///
"""
# Prints what the generated code lacks under each switch, as a campaign applies it.
UNDER_EACH_SWITCH = """\
import importlib.resources, json, tomllib, torch
from torch._inductor.utils import run_and_get_code
from branchsmith.backends.torch_hooks import patches
listed = importlib.resources.files("branchsmith.backends.torch_hooks") / "components.toml"
marks = {
    "vectors": "Vectorized<",
    "tiles": "transpose_mxn",
    "tails": ", static_cast<int64_t>(11L));",
    "reuse": "# reuse",
}
x, left = torch.rand(43, 43), {}
def function(x, y):
    return x + y.mT, (x @ y).neg()
for component in [{"name": "", "patches": []}, *tomllib.loads(listed.read_text())["component"]]:
    if "patches" in component:
        patches.use([{"setting": "", **patch} for patch in component["patches"]])
        torch.compiler.reset()
        result, (code,) = run_and_get_code(torch.compile(function), x, x * 2)
        torch.testing.assert_close(result, function(x, x * 2))
        left[component["name"]] = [name for name, mark in marks.items() if mark not in code]
print(json.dumps(left))
"""
# Prints the rewrites that the scripts make Inductor apply. No kernel is built.
APPLIED_REWRITES = """\
import contextlib, runpy, sys, torch
from torch._inductor.async_compile import AsyncCompile
AsyncCompile.cpp_pybinding = lambda *_: lambda *_: None
for script in sys.argv[1:]:
    torch.compiler.reset()
    with contextlib.suppress(Exception), contextlib.redirect_stdout(None):
        runpy.run_path(script)
print(*torch._dynamo.utils.counters["inductor"])
"""
# The compiler names the second kernel in its error. That the fourth cannot be loaded names none.
ONE_BATCH = """\
from branchsmith.backends.torch_hooks.kernel_builds import Builder, _Kernel
bodies = ["", "undeclared();", "", "void undefined(); undefined();", ""]
kernels = [_Kernel([], 'extern "C" void kernel() {%s}' % body, None) for body in bodies]
command = "g++ -shared -fPIC -Wfatal-errors -include cstring -include exception -xc++ -"
Builder(command.split(), "", _waiting=kernels.copy()).build_waiting()
print([kernel.is_refused for kernel in kernels], [bool(kernel.run) for kernel in kernels])
"""

edits_inductor = pytest.mark.skipif(
    not metadata.version("torch").startswith("2.14.") or sys.version_info < (3, 11),
    reason="the edits are to the source of torch 2.14",
)


def planting(faults):
    return {
        "PYTHONPATH": str(FAULTS / "planter"),
        "PLANTED_FAULTS": ":".join(map(str, faults)),
        "TORCHINDUCTOR_FX_GRAPH_CACHE": "0",
        "TORCHINDUCTOR_AUTOGRAD_CACHE": "0",
    }


def fuzz_with(run, faults, *options):
    return run("fuzz", "--backend=inductor", "--json", "-j1", *options, **planting(faults))


@pytest.fixture(scope="module")
def together_and_alone(run, tmp_path_factory):
    """The same programs on a torch whose hook for kernels is in place, and on one that moved it."""
    folder = tmp_path_factory.mktemp("renamings")
    for module, before in [("async_compile", "def "), ("codegen.cpp", "async_compile.")]:
        (folder / f"{module}.py").write_text(RENAMING.format(module=module, before=before))
    options = ("--seed=1", "--runs=8", "--no-triage")
    return fuzz_with(run, [], *options), fuzz_with(run, folder.iterdir(), *options)


@edits_inductor
def test_a_torch_whose_hook_has_moved_builds_one_by_one_and_says_so(together_and_alone):
    together, alone = together_and_alone
    assert together.json["environment"]["kernel_builds"] == "batched"
    assert alone.json["environment"]["kernel_builds"] == "one by one"
    assert ["cannot be built together" in each.stderr for each in (together, alone)] == [
        False,
        True,
    ]


@edits_inductor
def test_building_together_changes_no_outcome(together_and_alone):
    def outcomes(report):
        cases = [(c["verdict"], c["calls"], c["graphs"], c["explained"]) for c in report["cases"]]
        return cases, [(f["title"], f["eager"], f["compiled"]) for f in report["findings"]]

    together, alone = (each.json for each in together_and_alone)
    assert {case["verdict"] for case in together["cases"]} == {"agree", "differ"}
    assert outcomes(together) == outcomes(alone)


def test_a_refused_kernel_leaves_the_others_in_their_batch(environment):
    printed = subprocess.check_output([sys.executable, "-c", ONE_BATCH], env=environment, text=True)
    assert printed == "[False, True, False, True, False] [True, False, True, False, True]\n"


@edits_inductor
@pytest.mark.slow
def test_a_campaigns_switches_compile_and_switch_off_what_they_name(environment):
    printed = subprocess.check_output([sys.executable, "-c", UNDER_EACH_SWITCH], env=environment)
    assert json.loads(printed) == {
        "": [],
        "vectorisation": ["vectors", "tiles", "tails"],
        "vectorisation in tiles": ["tiles"],
        "the vectorisation of a loop's tail": ["tails"],
        "buffer reuse": ["reuse"],
    }


@edits_inductor
@pytest.mark.slow
def test_programs_make_inductor_apply_the_passes_that_they_switch_on(run, environment, tmp_path):
    options = ("--backend=inductor", "--seed=1", "--count=300", "--focus=split_cat")
    run("generate", *options, "--out", tmp_path)
    passes = ["split_cat_aten_pass", "split_cat_to_slices_pass"]
    scripts = [x for x in tmp_path.glob("*.py") if any(name in x.read_text() for name in passes)]
    command = [sys.executable, "-c", APPLIED_REWRITES, *scripts]
    applied = subprocess.check_output(command, env=environment, text=True).split()
    assert set(passes) <= set(applied)


@edits_inductor
@pytest.mark.slow
def test_a_fault_in_tiles_is_grouped_and_its_reproducer_asks_for_vectors(run, tmp_path):
    fault = tmp_path / "one_row_transposed.py"
    fault.write_text(ONE_ROW_TRANSPOSED)
    options = ("--seed=1", "--runs=8", "--focus=tiling", "--dtypes=float32")
    report = fuzz_with(run, [fault], *options).json
    # A program that needs another lowering, such as a convolution's, keeps a finding of its own.
    assert len(report["findings"]) <= 2
    assert all(x["title"].endswith("through vectorisation in tiles") for x in report["findings"])
    finding = max(report["findings"], key=lambda each: each["programs"])
    assert finding["programs"] > 1
    needed = report["environment"]["vector_isa"].split()[0]
    assert needed in Path(finding["repro"]).read_text()


def test_a_write_past_a_buffer_is_a_finding_every_time(run, environment):
    with_faults = environment | {"PYTHONPATH": str(HERE)}
    backend = "--backend=faults:writes_past_its_arguments"
    options = ("--seed=1", "--runs=3", "--focus=pointwise", "--json", "-j1")
    outcome = run("fuzz", backend, *options, PYTHONPATH=str(HERE))
    (finding,) = outcome.json["findings"]
    assert (finding["confirmed"], finding["rate"], finding["programs"]) == (True, None, 3)
    assert "outside" in finding["title"]
    replayed = subprocess.run(
        [sys.executable, finding["repro"]], env=with_faults, stdout=subprocess.PIPE
    )
    assert (replayed.returncode, b"outside" in replayed.stdout) == (1, True)


@edits_inductor
@pytest.mark.slow
def test_a_tail_loop_that_overruns_inductors_own_buffer_is_reproduced(run, environment, tmp_path):
    fault = tmp_path / "whole_vector_stored.py"
    fault.write_text(WHOLE_VECTOR_STORED)
    options = ("--seed=1", "--runs=6", "--focus=pointwise", "--dtypes=float32")
    findings = fuzz_with(run, [fault], *options).json["findings"]
    overrun = next(finding for finding in findings if "outside" in finding["title"])
    assert (overrun["confirmed"], overrun["rate"]) == (True, None)
    replayed = subprocess.run(
        [sys.executable, overrun["repro"]],
        env=environment | planting([fault]),
        stdout=subprocess.PIPE,
    )
    assert (replayed.returncode, b"outside" in replayed.stdout) == (1, True)


@edits_inductor
@pytest.mark.slow
def test_a_fault_in_a_tail_loop_is_reduced_to_its_operator_and_one_call(run):
    outcome = fuzz_with(run, [ANY_TAIL], "--seed=1", "--runs=100", "--focus=reduction")
    titled = [f for f in outcome.json["findings"] if {"any", "all"} & set(f["title"].split())]
    assert (titled[0]["stage"], titled[0]["confirmed"], titled[0]["call"]) == ("backend", True, 1)


@edits_inductor
@pytest.mark.slow
@pytest.mark.parametrize("fault", sorted(FAULTS.glob("*seen/*.py")), ids=lambda path: path.stem)
def test_a_planted_faults_witness_fails_with_it_alone(environment, fault):
    def status(*planted):
        done = subprocess.run(
            [sys.executable, fault], env=environment | planting(planted), stderr=subprocess.PIPE
        )
        assert b"cannot plant" not in done.stderr
        return done.returncode

    assert status() == 0
    assert status(fault) != 0
