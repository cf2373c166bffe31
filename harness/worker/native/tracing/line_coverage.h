// The callback for sys.monitoring's line events. Being native, it has no frame for Dynamo to trace.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "harness/worker/native/python.h"

namespace branchsmith::worker {

class LineCoverage {
 public:
  // `name_of` gives a file the name that it has on every machine, or "" if its lines do not count.
  // `run_counts` holds how many programs have run each line, and may outlive the process.
  LineCoverage(py::object name_of, py::object disable, const py::buffer& run_counts);

  // A line costs nothing once it is disabled, which it is when this many programs have run it.
  void Start(std::uint8_t report_limit);
  py::object OnLine(py::handle code, int line);
  // A hash for each line since Start.
  std::vector<std::uint32_t> Take();

 private:
  std::uint32_t FileOf(py::handle code);

  py::object name_of_;
  py::object disable_;
  std::span<std::uint8_t> run_counts_;
  std::uint8_t report_limit_ = 0;
  std::unordered_map<PyObject*, std::pair<py::object, std::uint32_t>> files_;
  std::unordered_map<std::uint32_t, int> hits_;
};

}  // namespace branchsmith::worker
