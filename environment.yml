name: branchsmith
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-cpu=2.14.1
  - numpy
  - pybind11
  - cxx-compiler
  - cmake
  - ninja
  - cli11
  - fmt
  - nlohmann_json
  - tomlplusplus
  - indicators
  - reproc-cpp
  - gtest
  - gmock
  - rapidcheck
  - benchmark
  - pytest
  - ruff
  - mypy
  - pip
