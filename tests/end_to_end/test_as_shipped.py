"""Inductor is judged with the user's own settings: its generator, a warm cache and freezing."""

import os
import sys
from pathlib import Path

import pytest
from conftest import needs_live_bugs

MODELS = Path(__file__).parents[1] / "models"
DRAWS = """\
import torch, torch._inductor.config, torch.nn.functional as F

def draws(graph):
    return [node for node in graph.nodes if "inductor_random" in str(node.target)]

def none(graph):
    pass

def one_seed(graph):
    for node in draws(graph)[1:]:
        node.update_arg(1, draws(graph)[0].args[1])
        draws(graph)[0].append(node)

def other_rate(graph):
    for node in draws(graph):
        next(iter(node.users)).update_arg(1, 0.4)

torch._inductor.config.post_grad_custom_post_pass = {fault}
f = torch.compile(lambda x, w: F.dropout(F.dropout(x, 0.1) @ w, 0.2))
f(torch.randn(32, 32), torch.randn(32, 32))
"""
RESEEDED = """\
import torch, torch._inductor.config

def ignore_the_seed(graph):
    for node in graph.nodes:
        if "inductor_random" in str(node.target):
            with graph.inserting_before(node):
                seed = graph.call_function(torch.ops.aten.mul.Tensor, (node.args[1], 0))
            seed.meta.update(node.args[1].meta)
            node.update_arg(1, seed)

torch._inductor.config.post_grad_custom_post_pass = {fault}
torch.manual_seed(0)
torch.compile(lambda x: x + torch.rand_like(x))(torch.ones(512))
torch.manual_seed({seed})
torch.compile(lambda x: torch.nn.functional.dropout(x, 0.3))(torch.ones(512))
"""
EAGERS_STREAM = """\
import torch, torch._inductor.config

def shift(graph):
    (draw,) = graph.find_nodes(op="call_function", target=torch.ops.aten.rand.default)
    if {is_shifted}:
        draw.update_arg(0, [5])
        draw.meta["val"] = draw.meta["val"].new_empty(5)
        (user,) = draw.users
        with graph.inserting_after(draw):
            rest = graph.call_function(torch.ops.aten.slice.Tensor, (draw, 0, 1))
        user.replace_input_with(draw, rest)

torch._inductor.config.fallback_random = True
torch._inductor.config.post_grad_custom_post_pass = shift
torch.compile(lambda x: x + torch.rand(4))(torch.ones(4))
"""
WARM = """\
import torch
from torch._inductor.codecache import FxGraphCache

def look_up(*args, original=FxGraphCache._lookup_graph, **kwargs):
    graph, about = original(*args, **kwargs)
    if graph is not None:
        run = graph.current_callable
        graph.current_callable = lambda inputs: [x + 1 for x in run(inputs)]
    return graph, about

FxGraphCache._lookup_graph = look_up
torch.compile(lambda x: x.sin() * 1.625)(torch.ones(7))
"""
FROZEN = """\
import torch
layer = torch.nn.Linear(2, 1, bias=False).eval()
compiled = torch.compile(layer, options={"freezing": True})
torch._inductor.config.freezing = True
for value in (1.0, 4.0):
    layer.load_state_dict({"weight": torch.full((1, 2), value)})
    with torch.no_grad():
        compiled(torch.ones(3, 2))
"""
LONG_JOB = """\
import itertools, torch

def late(graph, inputs):
    def run(w, calls=itertools.count(1)):
        (y,) = graph(w)
        return [y + (y - y.detach()) * (next(calls) == 3)]
    return run

w, f = torch.ones(2, requires_grad=True), torch.compile(lambda w: w.sin(), backend=late)
while True:
    f(w).sum().backward()
"""
EXPECTED_REFUSAL = """\
import torch

def f(x):
    print("a break")
    return x + 1

try:
    torch.compile(f, backend="eager", fullgraph=True)(torch.ones(2))
except Exception:
    torch.compile(f, backend=lambda graph, inputs: lambda x: [x + 1 + {error}])(torch.ones(2))
"""
# Two interpreters that differ in one variable stand for two versions of torch.
VERSIONS = """\
import os, torch
is_old = "IS_OLD" in os.environ
def backend(graph, inputs):
    return lambda *args: [x + ({compiled}) for x in graph(*args)]
if {eager}:
    torch.cos = torch.tanh
torch.compile(lambda x: torch.cos(x), backend=backend)(torch.ones(2))
"""


def check(run, folder, scripts, *options):
    for name, source in scripts.items():
        (folder / f"{name}.py").write_text(source)
    return run("check", folder, "--json", *options, cwd=folder)


@pytest.mark.parametrize(
    "fault", ["none", "other_rate", pytest.param("one_seed", marks=pytest.mark.slow)]
)
def test_inductors_own_generator(run, tmp_path, fault):
    case = check(run, tmp_path, {"draws": DRAWS.format(fault=fault)}).case("draws")
    assert case["verdict"] == ("agree" if fault == "none" else "differ"), case["text"]
    assert ("agrees with that and with eager's" in case["text"]) == (fault == "none")


@pytest.mark.slow
def test_numbers_may_come_again_only_from_the_same_seed(run, tmp_path):
    same, other = (
        RESEEDED.format(fault=None, seed=0),
        RESEEDED.format(fault="ignore_the_seed", seed=1),
    )
    outcome = check(run, tmp_path, {"same": same, "other": other})
    assert outcome.case("same")["verdict"] == "agree", outcome.case("same")["text"]
    assert "the same random numbers are drawn again" in outcome.case("other")["text"]


@pytest.mark.slow
def test_a_script_that_asks_for_eagers_stream_must_get_it(run, tmp_path):
    outcome = check(
        run, tmp_path, {f"shifted{n}": EAGERS_STREAM.format(is_shifted=n) for n in (0, 1)}
    )
    assert outcome.case("shifted0")["verdict"] == "agree"
    assert outcome.case("shifted1")["verdict"] == "differ"


@pytest.mark.slow
def test_a_gpt_agrees_under_inductors_own_generator(run):
    case = run("check", MODELS / "gpt.py", "--json", "--", "--autocast", "--checkpoint").case("gpt")
    assert case["verdict"] == "agree", case["text"]
    assert "agrees with that and with eager's" in case["text"]


@pytest.mark.slow
def test_a_wrong_gradient_in_that_gpt_is_found(run):
    command = (
        "check",
        MODELS / "gpt.py",
        "--backend=one_per_cent:gross_gradient_inductor",
        "--json",
    )
    outcome = run(*command, "--", "--autocast", "--checkpoint", PYTHONPATH=str(MODELS))
    (finding,) = outcome.case("gpt")["findings"]
    assert finding["stage"] == "backend" and ".weight.grad" in finding["differs"]


@pytest.mark.slow
def test_fuzzing_finds_what_a_caches_key_leaves_out(run):
    only = ("--focus", "warm_start", "--without", "control,overrides,state", "--operators=add,mul")
    command = ("fuzz", *only, "--backend=faults:caches_without_dtypes", "--seed=1", "--runs=30")
    outcome = run(*command, "-j1", "--json", PYTHONPATH=str(Path(__file__).parent))
    folders = [Path(each["repro"]).parent for each in outcome.json["findings"] if each["fails"]]
    assert folders
    assert all("compiler.reset()" in (folder / "reduced.py").read_text() for folder in folders)


def test_a_fault_of_the_warm_cache(run, tmp_path):
    (finding,) = check(run, tmp_path, {"warm": WARM}).json["findings"]
    assert "while Inductor's cache is cold" in finding["remark"]
    assert not finding["known"]


@pytest.mark.slow
@needs_live_bugs
def test_a_frozen_weight_is_called_stale(run, tmp_path):
    (finding,) = check(run, tmp_path, {"frozen": FROZEN}).json["findings"]
    assert "a stale weight: freezing has made a constant of Linear().weight" in finding["remark"]


def test_a_long_job_is_ended_and_its_calls_are_numbered_as_it_makes_them(run, tmp_path):
    case = check(run, tmp_path, {"job": LONG_JOB}, "--max-calls=2").case("job")
    assert (case["verdict"], case["calls"]) == ("agree", 2)
    assert "ended after call 2" in case["notes"][0]
    case = check(run, tmp_path, {}, "--max-calls=4").case("job")
    assert "the backward pass of call 3," in case["text"]
    assert [(x["call"], x["backward"], x["remark"]) for x in case["findings"]] == [(3, True, "")]


def test_a_refusal_that_the_script_expects_hides_nothing(run, tmp_path):
    outcome = check(run, tmp_path, {f"by{n}": EXPECTED_REFUSAL.format(error=n) for n in (0, 1)})
    assert outcome.case("by0")["verdict"] == "agree", outcome.case("by0")["text"]
    assert [finding["call"] for finding in outcome.case("by1")["findings"]] == [2]


def test_against_another_interpreter(run, tmp_path):
    old = tmp_path / "old"
    old.write_text(f'#!/bin/sh\nIS_OLD=1 exec {sys.executable} "$@"\n')
    os.chmod(old, 0o755)
    faults = {"new": "not is_old", "fixed": "is_old", "both": "1", "same": "0"}
    scripts = {name: VERSIONS.format(compiled=x, eager=False) for name, x in faults.items()}
    scripts["eager"] = VERSIONS.format(compiled=0, eager="is_old")
    scripts["later"] = scripts["both"] + scripts["new"].replace(
        "lambda x: torch.cos(x)", "torch.sin"
    )
    outcome = check(run, tmp_path, scripts, "--against", old, "-j1")
    changes = {x: [(y["change"], y["fails"]) for y in outcome.case(x)["findings"]] for x in scripts}
    assert changes == {
        "new": [("new", True)],
        "fixed": [("fixed", False)],
        "both": [("both", False)],
        "same": [],
        "later": [("both", False), ("new", True)],
        "eager": [("new", True)],
    }
    assert outcome.case("eager")["findings"][0]["title"].startswith("eager mode itself changes")
