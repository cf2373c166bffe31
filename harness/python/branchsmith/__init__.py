"""Differential testing of torch.compile."""

from typing import TYPE_CHECKING, Any

from branchsmith.same import Call, assert_same

if TYPE_CHECKING:
    from branchsmith.backends.graphs.splice import splice

__all__ = ["Call", "assert_same", "splice"]


def __getattr__(name: str) -> Any:
    # pytest imports this package in every session, and most of those need no torch.
    if name != "splice":
        raise AttributeError(f"module 'branchsmith' has no attribute '{name}'")
    from branchsmith.backends.graphs.splice import splice

    return splice
