# Pinned, here and in the two files beside this one, so that a new release cannot fail old code.
name: branchsmith
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22 # The built-in headers, which clang-tools needs but does not depend on.
  - clang-format=22
  - clang-tools=22
  - mypy=1.20
  - ruff=0.16
  - shellcheck
