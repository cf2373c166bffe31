"""All runs of a script get the same clock readings and entropy, which then excuse nothing."""

import json
import subprocess
import sys

import pytest
from conftest import version_of
from counterparts import assert_differs_reproducibly, check_with_counterparts, names

# Prints how Dynamo divides each function into graphs, before and after the sources are replaced.
BREAKS = """\
import datetime, json, os, random, sys, time, uuid
import torch
from branchsmith.backends.frontends.compile import install
from branchsmith.backends.torch_hooks import compat
from branchsmith.worker.standalone.readings import Readings

def graphs(source, fullgraph):
    scope, seen = dict(globals()), []
    exec(f"def f(x):\\n y = x.sin()\\n z = {source}\\n return y.cos(), z", scope)
    torch.compiler.reset()
    backend = lambda graph, inputs: seen.append(len(graph.graph.nodes)) or graph
    try:
        torch.compile(scope["f"], backend=backend, fullgraph=fullgraph)(torch.ones(2))
    except Exception as error:
        return type(error).__name__
    return seen

def survey():
    return {source: [graphs(source, False), graphs(source, True)] for source in sys.argv[2:]}

install(*compat.OWN_FOLDERS)
before = survey()
Readings(sys.argv[1], "", lambda path: path == "<string>").install()
print(json.dumps([before, survey()]))
"""
SOURCES = (
    *("time.time()", "time.strftime('%Y')", "os.getpid()", "os.urandom(1)", "uuid.uuid4()"),
    *("datetime.datetime.now()", "torch.seed()", "torch.Generator().seed()", "random.seed()"),
    *("random.random()", "random.Random().random()", "random.Random(1).random()"),
)


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    return check_with_counterparts(run, tmp_path_factory.mktemp("readings"), "readings")


@pytest.mark.parametrize("name", names("readings"))
def test_finds_the_fault(outcome, name):
    assert_differs_reproducibly(outcome.case(name))


@pytest.mark.parametrize("name", names("readings"))
def test_counterpart_agrees_without_excuse(outcome, name):
    case = outcome.case(f"{name}_mended")
    assert (case["verdict"], case["explained"]) == ("agree", []), case["text"]


def test_dynamo_treats_the_sources_as_before(environment, tmp_path):
    command = [sys.executable, "-c", BREAKS, tmp_path / "readings", *SOURCES]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    before, after = json.loads(done.stdout)
    if version_of("torch") <= (2, 10):  # Dynamo crashes on the real one
        del before["datetime.datetime.now()"], after["datetime.datetime.now()"]
    assert after == before
