"""Differential testing of torch.compile."""

from branchsmith.same import Call, assert_same

__all__ = ["Call", "assert_same"]
