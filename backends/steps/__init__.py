"""What may come before the backend in a pipeline: passes and splits."""
