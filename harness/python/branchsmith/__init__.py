"""Differential testing of torch.compile."""
