"""Compiled calls are compared in every process that a script starts."""

import os
import random
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM

MODELS = Path(__file__).parents[1] / "models"
CHILD = """\
import multiprocessing, os, subprocess, sys, torch

def backend(graph, inputs):
    return lambda *args: [x + {error} for x in graph(*args)]

def work(n=1):
    return torch.compile(lambda x: x * 2, backend=backend)(torch.randn(2) + n).sum().item()

def in_process(method):
    child = multiprocessing.get_context(method).Process(target=work)
    child.start()
    child.join()

if __name__ == "__main__" and sys.argv[1:]:
    work()
elif __name__ == "__main__":
    torch.compile(torch.sin, backend="eager")(torch.ones(2))
    {start}
"""
STARTS = {
    "fork": 'in_process("fork")',
    "spawn": 'os.environ["PYTHONPATH"] = "."; in_process("spawn")',
    "subprocess": 'subprocess.run([sys.executable, __file__, "child"], env={}, check=True)',
    "unawaited": 'subprocess.Popen([sys.executable, __file__, "child"])',
    "shell": 'os.environ["PYTHONPATH"] = "."; os.system(f"{sys.executable} {__file__} child")',
    "pool": 'multiprocessing.get_context("fork").Pool(1).map(work, [1])',
}
LOST = {
    "isolated": 'subprocess.run([sys.executable, "-I", __file__, "child"])',
    "own_path": 'os.system(f"PYTHONPATH=. {sys.executable} {__file__} child")',
    "failing": 'work = lambda: open("no such file"); in_process("fork")',
}
AT_A_FIXED_PORT = """\
import torch, torch.distributed as dist

def train(rank):
    dist.init_process_group("gloo", "tcp://127.0.0.1:{port}", rank=rank, world_size=2)
    dist.all_reduce(torch.compile(torch.sin, backend="eager")(torch.ones(2)))

torch.multiprocessing.start_processes(train, nprocs=2, start_method="fork")
"""
CRASH = """\
import multiprocessing, os, torch

def work():
    torch.compile(torch.sin, backend=lambda graph, inputs: lambda x: os.abort())(torch.ones(2))

multiprocessing.get_context("fork").Process(target=work).start()
"""
BYSTANDERS = """\
import multiprocessing, torch

def train(results):
    w = torch.ones(2, requires_grad=True)
    w.sum().backward()
    results.put(w.grad.tolist())

forks = multiprocessing.get_context("fork")
results = forks.Manager().Queue()
forks.Process(target=train, args=(results,)).start()
x = torch.tensor(results.get())
for batch in torch.utils.data.DataLoader([x, x], num_workers=1, multiprocessing_context=forks):
    torch.compile(torch.sin, backend="aot_eager")(batch)
"""
SERVED = """\
import multiprocessing, torch

def serve(results):
    step = torch.compile(torch.sin, backend="aot_eager")
    results.put([step(torch.ones(2)).tolist() for _ in range(5)])

forks = multiprocessing.get_context("fork")
results = forks.Queue()
forks.Process(target=serve, args=(results,)).start()
results.get()
"""
RANKS = """\
import os, torch, torch.distributed as dist
from torch.distributed.tensor import Shard, distribute_tensor

def backend(graph, inputs):
    is_wrong = {is_wrong} and dist.get_rank() == 1
    for node in graph.graph.nodes:
        if node.target == "sin" and is_wrong:
            node.target = "tanh"
    graph.recompile()
    return torch._dynamo.lookup_backend("aot_eager_decomp_partition")(graph, inputs)

def train():
    dist.init_process_group("gloo")
    torch.manual_seed(0)
    mesh = dist.init_device_mesh("cpu", (2,))
    weight = distribute_tensor(torch.randn(6, 4), mesh, [Shard(0)]).requires_grad_()
    silu = torch.nn.functional.silu
    step = torch.compile(lambda w: silu(w.sin()).sum().full_tensor(), backend=backend)
    for _ in range({steps}):
        step(weight).backward()
    dist.destroy_process_group()

train()
"""


def check_children(run, folder, starts, errors=(0, 1)):
    for name in starts:
        for error in errors:
            (folder / f"{name}{error}.py").write_text(CHILD.format(error=error, start=STARTS[name]))
    return run("check", folder, "--json", cwd=folder)


@pytest.mark.parametrize(
    "start", ["fork", *(pytest.param(x, marks=pytest.mark.slow) for x in STARTS if x != "fork")]
)
def test_a_child_is_compared(run, tmp_path, start):
    outcome = check_children(run, tmp_path, [start])
    right = outcome.case(f"{start}0")
    assert (right["verdict"], right["compared"]["calls"]) == ("agree", 2), right["text"]
    (finding,) = outcome.case(f"{start}1")["findings"]
    assert finding["process"] and finding["call"] == 1
    assert finding["remark"] == ""


@pytest.mark.parametrize(
    ("how", "why"),
    [
        pytest.param("isolated", "started with -I", marks=pytest.mark.slow),
        pytest.param("own_path", "started with PYTHONPATH=", marks=pytest.mark.slow),
        ("failing", "one of its processes fails eagerly: FileNotFoundError"),
    ],
)
def test_a_child_that_is_not_compared_is_no_pass(run, tmp_path, how, why):
    (tmp_path / "job.py").write_text(CHILD.format(error=1, start=LOST[how]))
    case = run("check", "job.py", "--json", cwd=tmp_path).case("job")
    assert case["verdict"] == "inconclusive" and why in case["text"], case["text"]


def test_ranks_meet_although_their_port_is_taken(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (tmp_path / "job.py").write_text(AT_A_FIXED_PORT.format(port=taken.getsockname()[1]))
        case = run("check", "job.py", "--timeout=60", "--json", cwd=tmp_path).case("job")
    assert (case["verdict"], case["calls"]) == ("agree", 2), case["text"]


def test_a_child_that_the_script_does_not_wait_for_may_not_crash(run, tmp_path):
    (tmp_path / "crash.py").write_text(CRASH)
    (finding,) = run("check", "crash.py", "--json", cwd=tmp_path).json["findings"]
    assert finding["title"].startswith("process crashes when compiled")


def test_children_without_compiled_calls_are_left_to_their_work(run, tmp_path):
    (tmp_path / "job.py").write_text(BYSTANDERS)
    case = run("check", "job.py", "--timeout=60", "--json", cwd=tmp_path).case("job")
    assert (case["verdict"], case["calls"]) == ("agree", 2), case["text"]


@pytest.mark.slow
def test_a_parent_does_not_wait_for_a_child_that_has_been_ended(run, tmp_path):
    (tmp_path / "job.py").write_text(SERVED)
    case = run("check", "job.py", "--max-calls=2", "--json", cwd=tmp_path).case("job")
    assert (case["verdict"], case["calls"]) == ("agree", 2), case["text"]


@pytest.mark.slow
def test_ranks_that_share_a_tensor_agree(run, tmp_path):
    (tmp_path / "ranks.py").write_text(RANKS.format(is_wrong=False, steps=9))
    case = run("check", "ranks.py", "--nproc=2", "--max-calls=2", "--json", cwd=tmp_path).case(
        "ranks"
    )
    assert (case["verdict"], case["compared"]["calls"]) == ("agree", 4), case["text"]


@pytest.mark.slow
def test_a_wrong_rank_is_found_under_the_launcher(run, tmp_path):
    (tmp_path / "ranks.py").write_text(RANKS.format(is_wrong=True, steps=1))
    launcher = ("-m", "torch.distributed.run", "--json", "--", "--standalone", "--nproc-per-node=2")
    (finding,) = run("check", *launcher, "ranks.py", cwd=tmp_path).json["findings"]
    assert finding["rank"] in (0, 1) and finding["call"] == 1
    assert finding["remark"] == ""


@pytest.mark.slow
@pytest.mark.parametrize("parallel", ["ddp", "fsdp"])
@pytest.mark.parametrize(
    ("options", "fault"),
    [([], "gradient_eager"), (["--autocast", "--checkpoint"], "gross_gradient_inductor")],
    ids=["float32", "autocast"],
)
def test_a_gpt_on_two_ranks(run, parallel, options, fault):
    def check(backend):
        rest = ("--json", "--", "--parallel", parallel, "--layers=1", "--steps=2", *options)
        command = ("check", MODELS / "gpt.py", "--nproc=2", "--backend", backend, *rest)
        return run(*command, PYTHONPATH=str(MODELS)).case("gpt")

    right = check("inductor")
    assert right["verdict"] == "agree", right["text"]
    (finding,) = check(f"one_per_cent:{fault}")["findings"]
    assert finding["stage"] == "backend" and ".weight.grad" in finding["differs"]


def processes_in(folder):
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").resolve(strict=True) == folder:
                found[int(process.name)] = (process / "environ").read_bytes()
        except OSError:
            continue
    return found


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_kill_leaves_no_process_and_no_hang(environment, tmp_path, seed):
    (tmp_path / "ranks.py").write_text(RANKS.format(is_wrong=False, steps=3))
    command = [PROGRAM, "check", "ranks.py", "--nproc=2"]
    driver = subprocess.Popen(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL)
    time.sleep(random.Random(seed).uniform(0, 15))
    ranks = []
    while not ranks and driver.poll() is None:
        ranks = [pid for pid, names in processes_in(tmp_path).items() if b"LOCAL_RANK=" in names]
        time.sleep(0.05)
    if ranks:
        os.kill(driver.pid if seed % 2 else ranks[-1], signal.SIGKILL)
    # A rank that is killed is no finding.
    assert driver.wait(timeout=600) in (0, 2, -signal.SIGKILL)
    deadline = time.monotonic() + 30
    while processes_in(tmp_path) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not processes_in(tmp_path)
