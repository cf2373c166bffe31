// The Python files for a graph and for a submodule. Each expects its data beside it.
#pragma once

#include <string>

#include "harness/graphs/survey.h"

namespace branchsmith::graphs {

// Run as a script, it exits with 0 if it gives the recorded results.
std::string GraphSource(const Graph& graph, const Frame& frame);

// `carried` is as triage::BundledSources gives it for `backend`.
struct Target {
  std::string backend;
  std::string carried;
  bool has_inputs = false;
};

// Run as a script, it exits with 1 if the backend's results are not eager's.
std::string ReproducerSource(const Graph& submodule, const Frame& frame, const Target& target);
// For pytest-benchmark.
std::string BenchmarkSource(const Graph& submodule, const Frame& frame, const Target& target);

}  // namespace branchsmith::graphs
