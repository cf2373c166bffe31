"""`check` finds each narrow fault where its docstring says, and nothing right next door."""

from pathlib import Path

import narrow_faults
import pytest

# Three calls: two of one size, one of another.
SCRIPT = """\
import narrow_faults, torch

def step(x):
    {body}

step = torch.compile(step, backend=narrow_faults.{backend}, fullgraph=True, dynamic={dynamic})
results = []
for start, rows in (0, 2), (1, 2), (0, 4):
    x = torch.arange(start, start + rows * 3.0).view(rows, 3).clone().requires_grad_({gradients})
    results.append(step(x))
    if x.requires_grad:
        results[-1].sum().backward()
"""
SUMS = "before = x.sum(); {}; return before, torch.sum(x)"
GATHER = "return x.gather(1, torch.tensor([{}]))"

# The body of a function that shows the fault, and of a neighbour that does not.
CASES = {
    "drops_alpha": ("return x.sub(1, alpha=2)", "return x.add(1, alpha=2) - 1"),
    "drops_correction": ("return x.var(0, correction=0)", "return x.var(0, keepdim=True)"),
    "swaps_pow_operands": ("return 2**x", "return x**2"),
    "compares_strictly": ("return x >= 2", "return torch.ge(x, 2.5)"),
    "multiplies_out_of_place": ("x *= 2; return x + 1", "return (x + 1).mul_(2)"),
    "keeps_mean_count": ("return x.mean(0)", "return x.mean(1)"),
    "flattens_in_memory_order": ("return x.t().flatten()", "return x[:, :2].flatten()"),
    "keeps_cumsum_narrow": ("return x.int().cumsum(0)", "return x.long().cumsum(0)"),
    "overwrites_gather_gradient": (GATHER.format([0, 0]), GATHER.format([1, 0])),
    "reuses_cat_buffer": ("return torch.cat([x, x])", "return torch.cat([x, x]) + 1"),
    "folds_times_zero": ("return x.log() * 0", "return x.exp() * 0"),
    "merges_sums_across_mutation": (SUMS.format("x.add_(1)"), SUMS.format("x.neg()")),
    "misplaces_stack_dim": ("return torch.stack([x, x], -1)", "return torch.stack([x, x], 2)"),
    "copies_narrow": ("return x.narrow(1, 0, 2).add_(1)", "return x.narrow(1, 0, 2) + 1"),
}
# The oracle and the call that show a fault, unless it is the result of the first.
SHOWN_BY = {
    "multiplies_out_of_place": ("effects", 1),
    "keeps_mean_count": ("guards", 3),  # Compiled afresh for that size, it is right.
    "reuses_cat_buffer": ("effects", 2),
    "copies_narrow": ("effects", 1),
}


def script(backend, body):
    dynamic, gradients = backend == "keeps_mean_count", backend.endswith("gradient")
    return SCRIPT.format(backend=backend, body=body, dynamic=dynamic, gradients=gradients)


@pytest.fixture(scope="module")
def outcome(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("narrow")
    for name, (faulty, neighbour) in CASES.items():
        (folder / f"{name}.py").write_text(script(name, faulty))
        (folder / f"beside_{name}.py").write_text(script(name, neighbour))
    (folder / "correct.py").write_text(script("correct", CASES["multiplies_out_of_place"][0]))
    return run("check", ".", "--json", "-j1", cwd=folder, PYTHONPATH=str(Path(__file__).parent))


def test_every_fault_has_a_case():
    assert tuple(CASES) == narrow_faults.FAULTY


@pytest.mark.parametrize("name", CASES)
def test_differs_at_its_fault(outcome, name):
    case = outcome.case(name)
    assert case["verdict"] == "differ", case["text"]
    finding = case["findings"][0]
    assert (finding["oracle"], finding["call"]) == SHOWN_BY.get(name, ("outputs", 1))
    assert (finding["stage"], finding["fails"]) == ("backend", True)


@pytest.mark.parametrize("name", CASES)
def test_agrees_next_to_its_fault(outcome, name):
    case = outcome.case(f"beside_{name}")
    assert (case["verdict"], case["explained"]) == ("agree", []), case["text"]
    assert case["graphs"] > 0


def test_correct_agrees(outcome):
    assert outcome.case("correct")["verdict"] == "agree"
