// Tells who has computed a compiled graph's results, from the ATen operators that run inside its
// call. Memory that no such operator has filled, and that is no input, is the backend's own work.
#pragma once

#include <set>
#include <string>
#include <utility>

#include "harness/worker/native/python.h"

namespace branchsmith::worker {

// Stands in for the graph. It is no Python function, so that Dynamo does not compile it.
class FallbackWatch {
 public:
  explicit FallbackWatch(py::object graph) : graph_(std::move(graph)) {}

  py::object operator()(const py::args& args, const py::kwargs& kwargs);

  // These are about the latest call that returned, since a backend may give up on any.
  [[nodiscard]] bool has_run() const { return has_run_; }
  [[nodiscard]] bool has_own_work() const { return has_own_work_; }
  // Eager's, without those that only hand tensors to a backend and back.
  [[nodiscard]] const std::set<std::string>& kernels() const { return kernels_; }

 private:
  py::object graph_;
  bool has_run_ = false;
  bool has_own_work_ = false;
  std::set<std::string> kernels_;
};

}  // namespace branchsmith::worker
