# For machines with micromamba, mamba or conda. Others get the same from requirements.txt and
# ci/debian-packages.txt.
name: branchsmith
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pytorch-cpu=2.14.1
  - cloudpickle
  - ipython
  - nbformat
  - numpy
  - pybind11
  - pip
  # Build
  - cxx-compiler
  - cmake
  - ninja
  - benchmark
  - cli11
  - compiler-rt22_linux-64 # libFuzzer
  - fmt
  - nlohmann_json
  - pugixml
  - sqlitecpp
  - tomlplusplus
  # Tests
  - distributed # Dask, which only --scheduler needs
  - gmock
  - gtest
  - rapidcheck
  - pytest
  - pytest-benchmark # runs what `graphs --benchmarks` writes
  - pytest-xdist
  - pip:
      - expecttest # torch's operator database imports it, and conda-forge has no build of it
