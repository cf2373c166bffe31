#include "harness/worker/native/tracing/operator_watch.h"

#include <ATen/ops/scalar_tensor.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

constexpr std::int64_t kLargestComparison = 1 << 16;

// Global, because a RecordFunction callback cannot capture anything.
thread_local OperatorWatch* current_watch = nullptr;

// Null for scopes that are not operators, and on torch's own threads, which inherit the hook.
OperatorWatch* WatchOf(const at::RecordFunction& call) {
  return std::string_view(call.name()).find("::") == std::string_view::npos ? nullptr
                                                                            : current_watch;
}

bool IsComparison(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"aten::gt", "aten::ge", "aten::lt", "aten::le", "aten::eq", "aten::ne"});
  return std::ranges::count(kNames, name) > 0;
}

bool HasRealValues(const at::Tensor& tensor) {
  return tensor.defined() && oracles::IsPlain(tensor) && !tensor.is_meta() &&
         !tensor.is_complex() && tensor.numel() > 0 && tensor.numel() <= kLargestComparison;
}

at::Tensor Operand(const c10::IValue& value) {
  if (value.isDouble() || value.isInt()) return at::scalar_tensor(value.toScalar(), at::kDouble);
  if (!value.isTensor() || !HasRealValues(value.toTensor())) return {};
  return value.toTensor().to(at::kCPU, at::kDouble, /*non_blocking=*/false, /*copy=*/true);
}

// An override that forwards the operator, or our stand-in for torch.cond, is not the real caller.
bool OnlyForwards(py::handle code) {
  const std::string name = TextOf(code.attr("co_name"));
  return name == "__torch_function__" || name == "__torch_dispatch__" || name.starts_with("plain_");
}

}  // namespace

OperatorWatch::OperatorWatch(py::object is_user_file, bool reads)
    : is_user_file_(std::move(is_user_file)), reads_(reads) {}

void OperatorWatch::Start() {
  current_watch = this;
  outside_graphs_ = 0;
  const auto enter = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    OperatorWatch* const watch = WatchOf(call);
    if (watch != nullptr && watch->depth_++ == 0 && watch->compiling_ == 0) watch->See(call);
    return nullptr;
  };
  const auto leave = [](const at::RecordFunction& call, at::ObserverContext*) {
    if (OperatorWatch* const watch = WatchOf(call)) --watch->depth_;
  };
  handle_ = at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave)
                                           .needsInputs(reads_)
                                           .scopes({at::RecordScope::FUNCTION}));
}

std::vector<oracles::OperationCount> OperatorWatch::Stop() {
  at::removeCallback(handle_);
  left_ = right_ = at::Tensor();
  std::vector<oracles::OperationCount> counts;
  for (const auto& [name, count] : std::exchange(counts_, {})) counts.push_back({name, count});
  return counts;
}

std::vector<Reading> OperatorWatch::TakeReadings() {
  reading_at_.clear();
  return std::exchange(readings_, {});
}

void OperatorWatch::See(const at::RecordFunction& call) {
  const std::string_view name = call.name();
  ++counts_[std::string(name)];
  if (in_graph_ == 0) ++outside_graphs_;
  if (!reads_ || call.inputs().empty() || !call.inputs()[0].isTensor()) return;
  const oracles::Unobserved unobserved;
  if (IsComparison(name)) {
    left_ = Operand(call.inputs()[0]);
    right_ = Operand(call.inputs()[1]);
  } else if (name == "aten::is_nonzero" || name == "aten::item") {
    Read(call.inputs()[0].toTensor(), name == "aten::is_nonzero");
  }
}

void OperatorWatch::Read(const at::Tensor& tensor, bool is_truth) {
  if (!HasRealValues(tensor) || tensor.numel() != 1) return;
  Reading reading{.is_truth = is_truth, .value = tensor.item<double>()};
  reading.taken = is_truth && reading.value != 0;
  reading.margin = std::abs(reading.value);
  const bool has_operands = left_.defined() && right_.defined() &&
                            (right_.numel() == 1 || right_.sizes() == left_.sizes());
  if (tensor.scalar_type() == at::kBool && has_operands) {
    reading.value = left_.sum().item<double>();
    reading.margin = left_.sub(right_).abs().min().item<double>();
  }
  left_ = right_ = at::Tensor();

  const py::gil_scoped_acquire gil;
  auto frame = py::reinterpret_borrow<py::object>(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  while (frame && !frame.is_none() && OnlyForwards(frame.attr("f_code")))
    frame = frame.attr("f_back");
  if (!frame || frame.is_none()) return;
  const py::object file = frame.attr("f_code").attr("co_filename");
  if (!is_user_file_(file).cast<bool>()) return;
  reading.file = TextOf(file);
  reading.line = frame.attr("f_lineno").cast<int>();
  reading.position = frame.attr("f_lasti").cast<int>();
  const auto [known, is_new] = reading_at_.try_emplace(
      {reading.file, reading.line, reading.position, reading.taken}, readings_.size());
  if (is_new) {
    readings_.push_back(std::move(reading));
  } else if (reading.margin < readings_[known->second].margin) {
    readings_[known->second] = std::move(reading);
  }
}

}  // namespace branchsmith::worker
