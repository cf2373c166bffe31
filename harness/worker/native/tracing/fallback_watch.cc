#include "harness/worker/native/tracing/fallback_watch.h"

#include <ATen/record_function.h>
#include <c10/util/ScopeExit.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

bool OnlyHandsOver(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"_local_scalar_dense", "_to_copy", "alias", "as_strided", "clone", "contiguous", "copy_",
       "detach", "detach_", "item", "lift_fresh", "reshape", "resolve_conj", "resolve_neg", "set_",
       "to", "view"});
  return std::ranges::count(kNames, name) > 0 || name.find("empty") != std::string_view::npos;
}

std::vector<at::Tensor> TensorsIn(const auto& values) {
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values) {
    if (value.isTensor() && value.toTensor().defined()) tensors.push_back(value.toTensor());
    if (!value.isTensorList()) continue;
    for (const at::Tensor& item : value.toTensorVector()) tensors.push_back(item);
  }
  return tensors;
}

// Of the storages in one call.
class Provenance {
 public:
  void MarkEager(const at::Tensor& tensor) {
    if (HasStorage(tensor))
      eager_.try_emplace(tensor.storage().unsafeGetStorageImpl(),
                         tensor.storage().getWeakStorageImpl());
  }

  [[nodiscard]] bool IsForeign(const at::Tensor& tensor) const {
    return HasStorage(tensor) && !tensor.unsafeGetTensorImpl()->is_wrapped_number() &&
           !eager_.contains(tensor.storage().unsafeGetStorageImpl());
  }

  void Enter(const at::RecordFunction& call) {
    if (depth_++ > 0) return;
    const std::vector<at::Tensor> inputs = TensorsIn(call.inputs());
    name_ = call.name();
    name_.erase(0, name_.find("::") + 2);
    reads_foreign_ = std::ranges::any_of(inputs, [&](auto& each) { return IsForeign(each); });
    // A backend that compiles at the first call runs the graph on tensors without values.
    is_real_ = std::ranges::all_of(inputs, HasStorage);
  }

  void Leave(const at::RecordFunction& call) {
    if (--depth_ > 0) return;
    const std::vector<at::Tensor> outputs = TensorsIn(call.outputs());
    if (!is_real_ || !std::ranges::all_of(outputs, HasStorage)) return;
    if (!OnlyHandsOver(name_)) {
      kernels.insert(name_);
      has_own_work = has_own_work || reads_foreign_;
    } else if (name_ == "lift_fresh") {
      // A literal of the graph. NumPy's memory, unlike that, cannot be resized.
      if (outputs.empty() || !outputs.front().storage().resizable()) return;
      if (outputs.front().dim() > 0) return;
    } else if (reads_foreign_ || name_.find("empty") != std::string::npos) {
      return;
    }
    has_eager_write = has_eager_write || name_.ends_with('_');
    for (const at::Tensor& output : outputs) MarkEager(output);
  }

  std::set<std::string> kernels;
  bool has_own_work = false;
  bool has_eager_write = false;

 private:
  static bool HasStorage(const at::Tensor& tensor) {
    return tensor.defined() && oracles::IsPlain(tensor) && !tensor.is_meta() &&
           tensor.has_storage();
  }

  // The weak pointers keep the addresses from being used again.
  std::unordered_map<const c10::StorageImpl*, c10::weak_intrusive_ptr<c10::StorageImpl>> eager_;
  int depth_ = 0;
  std::string name_;
  bool reads_foreign_ = false;
  bool is_real_ = false;
};

// Global, because a RecordFunction callback cannot capture anything.
thread_local Provenance* current_provenance = nullptr;

Provenance* ProvenanceFor(const at::RecordFunction& call) {
  const bool is_operator = std::string_view(call.name()).find("::") != std::string_view::npos;
  return is_operator ? current_provenance : nullptr;
}

at::CallbackHandle WatchOperators() {
  const auto enter = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    if (Provenance* const provenance = ProvenanceFor(call)) provenance->Enter(call);
    return nullptr;
  };
  const auto leave = [](const at::RecordFunction& call, at::ObserverContext*) {
    if (Provenance* const provenance = ProvenanceFor(call)) provenance->Leave(call);
  };
  return at::addThreadLocalCallback(at::RecordFunctionCallback(enter, leave)
                                        .needsInputs(true)
                                        .needsOutputs(true)
                                        .scopes({at::RecordScope::FUNCTION}));
}

// It grows with every write to one of them.
std::int64_t SumOfVersions(const py::args& inputs) {
  std::int64_t sum = 0;
  for (const py::handle input : inputs) {
    if (IsTensor(input) && !TensorOf(input).is_inference()) sum += TensorOf(input)._version();
  }
  return sum;
}

}  // namespace

py::object FallbackWatch::operator()(const py::args& args, const py::kwargs& kwargs) {
  if (current_provenance != nullptr) return graph_(*args, **kwargs);
  Provenance provenance;
  for (const py::handle input : args) {
    if (IsTensor(input)) provenance.MarkEager(TensorOf(input));
  }
  const std::int64_t versions = SumOfVersions(args);
  current_provenance = &provenance;
  const auto stop = c10::make_scope_exit([handle = WatchOperators()] {
    at::removeCallback(handle);
    current_provenance = nullptr;
  });
  py::object results = graph_(*args, **kwargs);
  has_run_ = true;
  has_own_work_ = provenance.has_own_work;
  const bool are_several = py::isinstance<py::tuple>(results) || py::isinstance<py::list>(results);
  const py::tuple all = are_several ? py::tuple(results) : py::tuple(py::make_tuple(results));
  for (const py::handle result : all)
    has_own_work_ = has_own_work_ || (IsTensor(result) && provenance.IsForeign(TensorOf(result)));
  // A graph without results has written to its inputs, if it has done anything.
  const bool has_written =
      all.empty() || (SumOfVersions(args) != versions && !provenance.has_eager_write);
  has_own_work_ = has_own_work_ || (has_written && provenance.kernels.empty());
  kernels_ = std::move(provenance.kernels);
  return results;
}

}  // namespace branchsmith::worker
