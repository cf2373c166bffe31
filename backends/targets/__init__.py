"""The built-in backends. Each file describes its own, and CONTRIBUTING.md says how."""
