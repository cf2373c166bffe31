"""The pipeline under test: how calls into torch.compile are seen, and which backends run them."""
