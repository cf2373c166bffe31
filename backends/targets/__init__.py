"""The built-in backends. Each file describes its own, and docs/extending.md says how."""
