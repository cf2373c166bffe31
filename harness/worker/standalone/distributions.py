"""Compares results that come from other random numbers. A reproducer holds a copy."""

from typing import Any

import torch


def have_one_distribution(eager: Any, compiled: Any) -> bool:
    """By Kolmogorov and Smirnov's test, with a margin for rounding."""
    if isinstance(eager, str) or isinstance(compiled, str):
        return bool(eager == compiled)
    a, b = (torch.tensor(x, dtype=torch.float64).flatten().sort().values for x in (eager, compiled))

    def excess(of: Any, over: Any) -> Any:
        below = torch.searchsorted(over, of + of.abs() * 1e-2 + 1e-6, right=True) / len(over)
        return (torch.arange(1, len(of) + 1) / len(of) - below).max()

    return len(a) == len(b) and bool(len(a) * max(excess(a, b), excess(b, a)) ** 2 < 24)
