"""How often `bench --compare` is right about unchanged code and about planted regressions.

python bench_detection.py COMPARISONS [PLANT...]

A plant is none, run, capture, aten, backend, break or recompile. Several joined by commas take
turns, and by a plus sign come together. Keep another core busy meanwhile.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import branchsmith

PROGRAM = Path(branchsmith.__file__).parent / "bin" / "branchsmith"

MODEL = """
import os, time, torch
from torch import nn
from torch._dynamo import guards, symbolic_convert
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.partitioners import default_partition
from torch._functorch.aot_autograd import make_boxed_func

PLANTS = os.environ["PLANT"].split("+")

def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass

def slowed(phase, function):
    def wrapped(*args, **kwargs):
        global frame_start
        if phase == "start":
            frame_start = time.thread_time()
        result = function(*args, **kwargs)
        if phase in PLANTS:
            spin(0.2 * (time.thread_time() - frame_start) / SHARE_SO_FAR[phase])
        return result
    return wrapped

# Of the whole compilation or call, what each plant can see when it is reached.
SHARE_SO_FAR = {"aten": 0.8, "backend": 0.86, "capture": 0.95, "run": 0.9}
translator = symbolic_convert.InstructionTranslator
translator.run = slowed("start", translator.run)
guards.CheckFunctionManager.__init__ = slowed("capture", guards.CheckFunctionManager.__init__)

def backend(graph, inputs):
    def compiler(graph, _):
        return make_boxed_func(graph.forward)
    compiled = aot_autograd(
        fw_compiler=slowed("backend", compiler),
        bw_compiler=compiler,
        partition_fn=slowed("aten", default_partition),
    )(graph, inputs)
    share = 0.2 * ("run" in PLANTS) / SHARE_SO_FAR["run"]
    def run(*inputs):
        start = time.perf_counter()
        results = compiled(*inputs)
        end = start + (1 + share) * (time.perf_counter() - start)
        while time.perf_counter() < end:
            pass
        return results
    return run

model = nn.Sequential(nn.Linear(64, 256), nn.LayerNorm(256), nn.GELU(), nn.Linear(256, 10))
BREAKS = "break" in PLANTS

@torch.compile(backend=backend)
def step(x):
    y = model(x)
    if BREAKS:
        torch._dynamo.graph_break()
    return y.square().mean()

if "recompile" in PLANTS:
    with torch.no_grad():
        step(torch.randn(128, 64))
step(torch.randn(128, 64)).backward()
"""
EXPECTED = {
    "run": ("forward", "run"),
    "break": ("breaks", "capture"),
    "recompile": ("recompiles", "capture"),
    **{phase: ("cold_compile", phase) for phase in ("capture", "aten", "backend")},
}


def bench(folder, plant, *flags):
    command = [PROGRAM, "bench", "model.py", "--python", sys.executable, "-j1", "--json", *flags]
    environment = {**os.environ, "PLANT": plant}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def judge(folder, plant):
    result = bench(folder, plant, "--compare", "base.json")
    found = {(row["metric"], row["phase"]) for row in result["regressions"]}
    expected = {EXPECTED[each] for each in plant.split("+") if each != "none"}
    changes = [
        f"{row['metric']} {row['change']['ratio'] - 1:+.0%} {row['verdict']}"
        for row in result["comparison"]["rows"]
        if row["metric"] in ("forward", "cold_compile") or row["verdict"] == "inconclusive"
    ]
    print(f"  {plant}: {sorted(found)}; {', '.join(changes)}; {result['stats']['seconds']:.0f} s")
    return expected <= found if expected else not found


def main(count, *plants):
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.py").write_text(MODEL)
        bench(folder, "none", "--save", "base.json")
        for plant in plants or ("none", "run", "capture,aten,backend", "break,recompile"):
            turns = plant.split(",")
            right = sum(judge(folder, turns[i % len(turns)]) for i in range(int(count)))
            print(f"{plant}: right in {right} of {count}")


if __name__ == "__main__":
    main(*sys.argv[1:])
