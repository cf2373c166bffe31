"""Each faulty backend is wrong where its docstring says, and right next door."""

import narrow_faults
import pytest
import torch


def times_in_place(x):
    x *= 2
    return x + 1


def sums_around(change):
    def function(x):
        before = x.sum()
        change(x)
        return before, torch.sum(x)

    return function


def gather(index):
    return lambda x: x.gather(1, torch.tensor([index]))


# A function that shows the fault, and a neighbour that does not.
CASES = {
    "drops_alpha": (lambda x: x.sub(1, alpha=2), lambda x: x.add(1, alpha=2) - 1),
    "drops_correction": (lambda x: x.var(0, correction=0), lambda x: x.var(0, keepdim=True)),
    "swaps_pow_operands": (lambda x: 2**x, lambda x: x**2),
    "compares_strictly": (lambda x: x >= 2, lambda x: torch.ge(x, 2.5)),
    "multiplies_out_of_place": (times_in_place, lambda x: (x + 1).mul_(2)),
    "keeps_mean_count": (lambda x: x.mean(0), lambda x: x.mean(1)),
    "flattens_in_memory_order": (lambda x: x.t().flatten(), lambda x: x[:, :2].flatten()),
    "keeps_cumsum_narrow": (lambda x: x.int().cumsum(0), lambda x: x.long().cumsum(0)),
    "overwrites_gather_gradient": (gather([0, 0]), gather([1, 0])),
    "reuses_cat_buffer": (lambda x: torch.cat([x, x]), lambda x: torch.cat([x, x]) + 1),
    "folds_times_zero": (lambda x: x.log() * 0, lambda x: x.exp() * 0),
    "merges_sums_across_mutation": (sums_around(lambda x: x.add_(1)), sums_around(torch.neg)),
    "misplaces_stack_dim": (lambda x: torch.stack([x, x], -1), lambda x: torch.stack([x, x], 2)),
    "copies_narrow": (lambda x: x.narrow(1, 0, 2).add_(1), lambda x: x.narrow(1, 0, 2) + 1),
}


def observe(function, gradients):
    """Results, inputs and gradients after three calls: two of one size, one of another."""
    seen = []
    for start, rows in (0, 2), (1, 2), (0, 4):
        x = torch.arange(start, start + rows * 3.0).view(rows, 3).clone().requires_grad_(gradients)
        out = function(x)
        if gradients:
            out.sum().backward()
        seen.append((out, x, x.grad))
    return seen


def compare(name, function):
    """Returns what the backend and eager give, so that a crash is not taken for a difference."""
    torch.compiler.reset()
    gradients = name.endswith("gradient")
    compiled = torch.compile(
        function,
        backend=getattr(narrow_faults, name),
        fullgraph=True,
        dynamic=name == "keeps_mean_count",
    )
    return observe(compiled, gradients), observe(function, gradients)


def test_every_fault_has_a_case():
    assert tuple(CASES) == narrow_faults.FAULTY


@pytest.mark.parametrize("name", CASES)
def test_differs_at_its_fault(name):
    actual, expected = compare(name, CASES[name][0])
    with pytest.raises(AssertionError):
        torch.testing.assert_close(actual, expected, equal_nan=True)


@pytest.mark.parametrize("name", CASES)
def test_agrees_next_to_its_fault(name):
    torch.testing.assert_close(*compare(name, CASES[name][1]), equal_nan=True)


def test_correct_agrees():
    torch.testing.assert_close(*compare("correct", times_in_place))
