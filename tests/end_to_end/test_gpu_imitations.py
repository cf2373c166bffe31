"""What a GPU does differently, imitated on the CPU. test_gpu.py has the same on a real one."""

from pathlib import Path

import pytest
import torch

HERE = Path(__file__).parent
LOOPS = HERE / "loops"
THREE_CALLS = """import torch
step = torch.compile(lambda x: x + 1)
for _ in range(3):
    step(torch.ones(2))
"""
PRODUCTS = """import torch
torch.set_float32_matmul_precision({precision!r})
model = torch.nn.Sequential(torch.nn.Linear(64, 256), torch.nn.Tanh(), torch.nn.Linear(256, 8))
compiled = torch.compile(model)
compiled(torch.randn(32, 64)).square().sum().backward()
compiled(torch.rand(32, 64)).sum().backward()
assert torch.get_float32_matmul_precision() == {precision!r}
"""
needs_expiring_storage = pytest.mark.skipif(
    not hasattr(torch._C, "_set_storage_data_ptr_access_error_msg"),
    reason="older builds without CUDA cannot invalidate a storage",
)


@pytest.fixture
def under(run):
    def under(backend, *arguments, command="check"):
        named = ("--backend", f"gpu_imitations:{backend}", "--json")
        return run(command, *named, *arguments, PYTHONPATH=str(HERE))

    return under


@needs_expiring_storage
@pytest.mark.parametrize("backend", ["cuda_graphs", "unreported_graphs"])
def test_loops_agree_unless_they_read_an_expired_result(under, backend):
    outcome = under(backend, LOOPS, "--", "cpu")
    for name, calls in {"training": 20, "decoding": 24}.items():
        case = outcome.case(name)
        assert (case["verdict"], case["calls"], case["not_compared"]) == ("agree", calls, []), case
        assert {"rounding", "cuda-graphs"} <= {x["rule"] or x["reason"] for x in case["explained"]}
    stale = outcome.case("stale_read")
    assert stale["verdict"] == "inconclusive"
    assert "result of call 6 needs a clone()" in stale["why"]


@needs_expiring_storage
@pytest.mark.parametrize("backend", ["cuda_graphs", "unreported_graphs"])
def test_wrong_value_in_a_replay_is_found(under, backend):
    scripts = LOOPS / "training.py", LOOPS / "decoding.py"
    outcome = under(f"{backend}_with_wrong_value", *scripts, "--", "cpu")
    for name in ("training", "decoding"):
        (finding,) = outcome.case(name)["findings"]
        assert (finding["oracle"], finding["call"], finding["remark"]) == ("outputs", 12, "")


def test_late_fault_is_a_finding_at_its_call(under, tmp_path):
    (tmp_path / "three.py").write_text(THREE_CALLS)
    (finding,) = under("illegal_address_in_second_call", tmp_path).json["findings"]
    assert (finding["call"], finding["confirmed"], finding["remark"]) == (2, True, "")
    assert finding["compiled"] == "dies with CUDA error: an illegal memory access was encountered"


def test_late_fault_does_not_reach_the_next_program(under):
    arguments = ("--seed", "1", "--runs", "4", "--focus", "arithmetic", "--no-triage", "-j1")
    outcome = under("illegal_address", *arguments, command="fuzz")
    # In a child that had been kept, the eager runs would fail too.
    verdicts = [case["verdict"] for case in outcome.json["cases"]]
    assert verdicts.count("differ") >= 3
    assert not {"invalid", "inconclusive"} & set(verdicts)


def test_tf32_is_rounding_only_where_the_script_permits_it(under, tmp_path):
    for precision in ("high", "highest"):
        (tmp_path / f"{precision}.py").write_text(PRODUCTS.format(precision=precision))
    outcome = under("tf32", tmp_path)
    assert [outcome.case(name)["verdict"] for name in ("high", "highest")] == ["agree", "differ"]
    faulty = under("tf32_off_by_two_per_cent", tmp_path / "high.py")
    assert faulty.case("high")["verdict"] == "differ"
