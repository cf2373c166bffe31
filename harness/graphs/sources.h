// The Python files for a graph and for a submodule. Each expects its data beside it.
#pragma once

#include <string>

#include "harness/graphs/survey.h"

namespace branchsmith::graphs {

// Run as a script, it exits with 0 if it gives the recorded results.
std::string GraphSource(const Graph& graph, const Frame& frame);

struct Compiler {
  protocol::Pipeline pipeline;
  bool has_inputs = false;
};

// Run as a script, it exits with 1 if the backend's results are not eager's.
std::string ReproducerSource(const Graph& submodule, const Frame& frame, const Compiler& compiler);
// For pytest-benchmark.
std::string BenchmarkSource(const Graph& submodule, const Frame& frame, const Compiler& compiler);

}  // namespace branchsmith::graphs
