"""What needs a GPU."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ASK = "import sys, torch; sys.exit(not torch.cuda.is_available())"
COUNT = "import torch; print(torch.cuda.device_count())"

ON_GPU = """
import torch
@torch.compile
def step(x, w):
    h = torch.nn.functional.dropout((x @ w).relu(), 0.25)
    return h.softmax(-1) * 2 if h.sum() > 0 else h
w = torch.randn(64, 64, device="cuda", requires_grad=True)
for rows in (32, 32, 48):
    w.grad = None
    step(torch.randn(rows, 64, device="cuda"), w).square().sum().backward()
"""
ROUNDING = {
    "tf32": """
import torch
torch.set_float32_matmul_precision("high")
x = torch.randn(8, 64, 32, 32, device="cuda")
layer = torch.nn.Conv2d(64, 64, 1).cuda()
torch.compile(lambda x: layer(x).flatten(1) @ x.flatten(1).t())(x).sum().backward()
""",
    "atomics": """
import torch
x, index = torch.randn(100_000, device="cuda"), torch.randint(8, (100_000,), device="cuda")
torch.compile(lambda x: torch.zeros(8, device="cuda").index_add(0, index, x.sin()))(x)
""",
}
IS_EXACT = """
x = torch.full((8, 64, 32, 32), 1 + 2**-16, device="cuda")
assert torch.nn.functional.conv2d(x, torch.ones(64, 64, 3, 3, device="cuda")).min() > 576
assert (x.view(512, -1) @ torch.ones(1024, 64, device="cuda")).min() > 1024
"""
WRONG_IN_REPLAY = """
import torch
def wrong(graph, inputs):
    replay = torch._inductor.compile(graph, inputs, options={"triton.cudagraphs": True})
    return lambda x: (replay(x)[0].mul_(1.01 if x[0] == 6 else 1),)
step = torch.compile(lambda x: x.sin() * 2, backend=wrong)
for index in range(8):
    result = step(torch.full((4,), float(index), device="cuda"))
"""
ON_RANKS = """
import os, torch
torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
net = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.GELU(), torch.nn.Linear(8, 1)).cuda()
step = torch.compile(torch.nn.parallel.DistributedDataParallel(net))
for _ in range(2):
    step(torch.randn(4, 8, device="cuda")).square().sum().backward()
torch.distributed.destroy_process_group()
"""
OWN_SET_UP = {
    "hides": """
import os
os.environ["CUDA_VISIBLE_DEVICES"] = ""
import torch
assert not torch.cuda.is_available()
torch.compile(torch.sin, backend="aot_eager")(torch.ones(2))
""",
    "forks": """
import os, torch
if os.fork() == 0:
    os._exit(int(torch.ones(1, device="cuda").item()) - 1)
assert os.wait()[1] == 0
for batch in torch.utils.data.DataLoader(torch.randn(8, 4), batch_size=4, num_workers=2):
    torch.compile(torch.sin)(batch.cuda())
""",
    "captures": """
import torch
step, x, graph = torch.compile(torch.sin), torch.ones(4, device="cuda"), torch.cuda.CUDAGraph()
step(x)
with torch.cuda.graph(graph):
    result = step(x)
graph.replay()
step(result)
""",
}
OUT_OF_MEMORY = """
import torch
def greedy(graph, _):
    return lambda x: (torch.empty(1 << 45, device="cuda"),)
torch.compile(lambda x: x + 1, backend=greedy)(torch.ones(2, device="cuda"))
"""


@pytest.fixture(scope="module")
def has_gpu():
    return subprocess.run([sys.executable, "-c", ASK]).returncode == 0


@pytest.fixture
def gpu(has_gpu):
    if not has_gpu:
        pytest.skip("there is no GPU")


def test_absent_device_is_a_one_line_error(run):
    outcome = run("fuzz", "--device", "cuda:99", "-j1")
    assert (outcome.status, outcome.stderr.count("\n")) == (2, 1)
    assert "cannot use the device 'cuda:99'" in outcome.stderr


def test_scripts_agree_on_either_device(gpu, run, tmp_path):
    (tmp_path / "on_gpu.py").write_text(ON_GPU)
    outcome = run("check", tmp_path / "on_gpu.py", HERE / "correct" / "nested_ifs.py", "--json")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["agree", "agree"]


def test_ranks_agree_over_nccl(gpu, run, tmp_path):
    # NCCL needs a GPU for each rank.
    count = subprocess.check_output([sys.executable, "-c", COUNT], text=True)
    (tmp_path / "ranks.py").write_text(ON_RANKS)
    outcome = run("check", tmp_path / "ranks.py", "--nproc", str(min(int(count), 2)), "--json")
    assert outcome.case("ranks")["verdict"] == "agree", outcome.case("ranks")["text"]


def test_planted_fault_is_found_in_programs_on_the_gpu(gpu, run):
    arguments = ("--device", "cuda", "--seed", "1", "--runs", "12", "--focus", "arithmetic")
    backend = ("--backend", "faults:adds_into_subtracts")
    outcome = run("fuzz", *arguments, *backend, "--json", "-j2", PYTHONPATH=str(HERE))
    finding = next(found for found in outcome.json["findings"] if found["fails"])
    assert (finding["stage"], finding["confirmed"], finding["remark"]) == ("backend", True, "")
    assert '.to("cuda")' in Path(finding["file"]).read_text()


@pytest.mark.parametrize("backend", ["reduce-overhead", "max-autotune", "thunder"])
def test_other_backends_agree(gpu, run, tmp_path, backend):
    if backend == "thunder" and not importlib.util.find_spec("thunder"):
        pytest.skip("Thunder is not installed")
    (tmp_path / "on_gpu.py").write_text(ON_GPU)
    outcome = run("check", tmp_path / "on_gpu.py", "--backend", backend, "--json")
    assert outcome.case("on_gpu")["verdict"] == "agree"


def test_loops_agree_under_cuda_graphs(gpu, run):
    outcome = run("check", HERE / "loops", "--backend", "reduce-overhead", "--json", "--", "cuda")
    for name in ("training", "decoding"):
        case = outcome.case(name)
        assert (case["verdict"], case["not_compared"]) == ("agree", []), case["text"]
        assert "cuda-graphs" in {why["rule"] for why in case["explained"]}
    assert "needs a clone()" in outcome.case("stale_read")["why"]


def test_wrong_value_under_cuda_graphs_is_found(gpu, run, tmp_path):
    (tmp_path / "wrong.py").write_text(WRONG_IN_REPLAY)
    (finding,) = run("check", tmp_path, "--json").json["findings"]
    assert (finding["oracle"], finding["call"], finding["remark"]) == ("outputs", 7, "")


def test_script_may_choose_its_gpu_fork_and_capture(gpu, run, tmp_path):
    for name, source in OWN_SET_UP.items():
        (tmp_path / f"{name}.py").write_text(source)
    outcome = run("check", tmp_path, "--json")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["agree"] * 3, outcome.stderr
    assert "captures itself" in outcome.case("captures")["not_compared"][0]


@pytest.mark.parametrize(
    ("backend", "error"),
    [("trips_device_assertion", "device-side assert"), ("reads_illegal_address", "illegal memory")],
)
def test_late_fault_is_a_finding_at_its_call(gpu, run, tmp_path, backend, error):
    (tmp_path / "on_gpu.py").write_text(ON_GPU)
    outcome = run(
        "check", tmp_path, "--backend", f"faults:{backend}", "--json", PYTHONPATH=str(HERE)
    )
    (finding,) = outcome.json["findings"]
    assert (finding["call"], finding["confirmed"], finding["remark"]) == (1, True, "")
    assert error in finding["compiled"]


def test_generated_programs_have_no_tf32(gpu, run, tmp_path):
    assert run("generate", "--device", "cuda", "--count", "1", "--out", tmp_path).status == 0
    (program,) = tmp_path.rglob("*.py")
    subprocess.run([sys.executable, "-c", program.read_text() + IS_EXACT], check=True)


def test_fault_beside_tf32_is_found(gpu, run, tmp_path):
    (tmp_path / "tf32.py").write_text(ROUNDING["tf32"])
    arguments = ("--backend", "faults:off_by_two_per_cent", "--json")
    assert run("check", tmp_path, *arguments, PYTHONPATH=str(HERE)).status == 1


def test_tf32_and_atomics_are_no_findings(gpu, run, tmp_path):
    for name, source in ROUNDING.items():
        (tmp_path / f"{name}.py").write_text(source)
    outcome = run("check", tmp_path, "--json")
    assert [case["verdict"] for case in outcome.json["cases"]] == ["agree", "agree"]


def test_running_out_of_memory_is_inconclusive(gpu, run, tmp_path):
    (tmp_path / "greedy.py").write_text(OUT_OF_MEMORY)
    case = run("check", tmp_path, "--json").case("greedy")
    assert (case["verdict"], case["why"]) == ("inconclusive", "the GPU ran out of memory")


def test_sticky_error_does_not_reach_the_next_program(gpu, run):
    arguments = ("--device", "cuda", "--seed", "1", "--runs", "6", "--focus", "arithmetic")
    backend = ("--backend", "faults:trips_device_assertion", "--no-triage")
    outcome = run("fuzz", *arguments, *backend, "--json", "-j1", PYTHONPATH=str(HERE))
    # In a child that had been kept, the eager runs would fail too.
    verdicts = [case["verdict"] for case in outcome.json["cases"]]
    assert verdicts.count("differ") >= 4
    assert not {"invalid", "inconclusive"} & set(verdicts)


@pytest.mark.parametrize("backend", ["eager", "cudagraphs"])
def test_bench_measures_on_the_device(gpu, run, tmp_path, backend):
    (tmp_path / "slow.py").write_text(
        "import torch\nx = torch.randn(4096, 4096, device='cuda')\n"
        f"torch.compile(lambda x: x @ x, backend={backend!r})(x)"
    )
    (function,) = run("bench", tmp_path, "--json").json["benchmarks"]
    assert function["on_gpu"]
    assert function["metrics"]["peak_memory"]["bytes"] >= 4 * 4096 * 4096
    # Launching it takes microseconds.
    assert function["metrics"]["forward"]["seconds"] > 2e-4
