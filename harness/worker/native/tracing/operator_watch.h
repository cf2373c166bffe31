// Sees the outermost ATen operators of an event through the profiler's hook, which neither the
// script nor Dynamo can notice.
#pragma once

#include <ATen/record_function.h>

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "harness/worker/native/python.h"
#include "oracles/trace/event.h"

namespace branchsmith::worker {

// The script's own code took a value out of a tensor.
struct Reading {
  std::string file;
  int line = 0;
  int position = 0;       // in the bytecode: one line can hold several conditions
  bool is_truth = false;  // as in `if tensor:`, rather than `tensor.item()`
  bool taken = false;
  double value = 0;   // the number read, or the left operand of the comparison behind a truth
  double margin = 0;  // how far that comparison was from going the other way
  BRANCHSMITH_FIELDS(file, line, position, is_truth, taken, value, margin)
};

class OperatorWatch {
 public:
  // `is_user_file` takes a path. Each place has one reading per outcome, the closest.
  OperatorWatch(py::object is_user_file, bool reads);

  void Start();
  // What ran since Start, inside graphs too.
  std::vector<oracles::OperationCount> Stop();
  [[nodiscard]] std::int64_t outside_graphs() const { return outside_graphs_; }
  std::vector<Reading> TakeReadings();

  // Both nest. Nothing counts while Dynamo compiles.
  void Compiling(bool starts) { compiling_ += starts ? 1 : -1; }
  void InGraph(bool starts) { in_graph_ += starts ? 1 : -1; }

 private:
  void See(const at::RecordFunction& call);
  void Read(const at::Tensor& tensor, bool is_truth);

  py::object is_user_file_;
  bool reads_;
  std::uint64_t handle_ = 0;
  int depth_ = 0;
  int compiling_ = 0;
  int in_graph_ = 0;
  std::int64_t outside_graphs_ = 0;
  std::map<std::string, std::int64_t, std::less<>> counts_;
  at::Tensor left_;  // copies of the operands of the latest comparison
  at::Tensor right_;
  std::vector<Reading> readings_;
  std::map<std::tuple<std::string, int, int, bool>, std::size_t> reading_at_;
};

}  // namespace branchsmith::worker
