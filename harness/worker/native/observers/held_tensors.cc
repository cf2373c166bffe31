#include "harness/worker/native/observers/held_tensors.h"

#include <algorithm>
#include <utility>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {
namespace {

// A leaf that has had its gradient is dropped once no call has met it for this many events.
constexpr int kMaxIdleEvents = 64;
constexpr std::size_t kWatchedResults = 64;

at::Tensor Lock(const WeakTensor& weak) {
  auto strong = weak.lock();
  return strong.defined() ? at::Tensor(std::move(strong)) : at::Tensor();
}

std::uint64_t QuickHash(const at::Tensor& tensor) {
  if (!tensor.defined() || !oracles::IsPlain(tensor) || tensor.is_meta()) return 0;
  return oracles::SampledHash(oracles::BytesOf(oracles::Packed(tensor)));
}

bool HasHooks(const py::object& leaf) {
  return !leaf.attr("_post_accumulate_grad_hooks").is_none() ||
         !leaf.attr("_backward_hooks").is_none();
}

}  // namespace

template <class Name>
void Leaves::Add(const at::Tensor& tensor, int event, int call, const Name& name) {
  if (const auto known = by_tensor_.find(tensor.unsafeGetTensorImpl()); known != by_tensor_.end()) {
    known->second->last_seen = event;
    known->second->had_backward = false;
    return;
  }
  const auto [path, access] = name();
  const std::string of_call = " of call " + std::to_string(call);
  const auto [entry, is_new] = by_label_.try_emplace(
      path + ".grad" + of_call,
      Leaf{WeakTensor(tensor.getIntrusivePtr()), event, access, path + of_call, event});
  if (is_new) by_tensor_[tensor.unsafeGetTensorImpl()] = &entry->second;
}

void Leaves::Track(const LiveSnapshot& live, int event, int call, const py::object& behind) {
  std::erase_if(by_label_, [&](const auto& entry) {
    const Leaf& leaf = entry.second;
    const bool is_over =
        leaf.tensor.expired() || (leaf.had_backward && event - leaf.last_seen > kMaxIdleEvents);
    if (is_over) by_tensor_.erase(leaf.tensor._unsafe_get_target());
    return is_over;
  });
  const oracles::Snapshot& snapshot = live.snapshot;
  for (int node = 0; node < std::ssize(snapshot.nodes); ++node) {
    const bool is_plain = snapshot.nodes[node].kind == oracles::Kind::kTensor;
    if (!is_plain && !live.wrappers.contains(node)) continue;
    const at::Tensor& tensor = is_plain ? live.TensorAt(node) : live.wrappers.at(node);
    if (!tensor.requires_grad()) continue;
    if (tensor.is_leaf() || tensor.retains_grad()) {
      Add(tensor, event, call,
          [&] { return std::pair(snapshot.Path(node), snapshot.Access(node)); });
    }
    if (tensor.is_leaf() || behind.is_none()) continue;
    int index = 0;
    for (const py::handle leaf : behind(ObjectOf(tensor))) {
      const std::string item = ")[" + std::to_string(index++) + "]";
      Add(TensorOf(leaf), event, call, [&] {
        return std::pair("leaves_behind(" + snapshot.Path(node) + item,
                         "leaves_behind(" + snapshot.Access(node) + item);
      });
    }
  }
}

std::vector<Root> Leaves::ForBackward() {
  std::vector<Root> roots;
  for (auto& [label, leaf] : by_label_) {
    leaf.had_backward = true;
    const at::Tensor tensor = Lock(leaf.tensor);
    if (!tensor.defined()) continue;
    roots.push_back({.label = label, .access = "watched.grad", .gradient_of = tensor});
    const py::object object = ObjectOf(tensor);
    if (HasHooks(object))
      roots.push_back({.label = leaf.label, .access = "watched", .object = object});
  }
  return roots;
}

std::vector<Root> Leaves::ForEnd() const {
  std::vector<Root> roots;
  for (const auto& [label, leaf] : by_label_) {
    const at::Tensor tensor = Lock(leaf.tensor);
    if (!tensor.defined() || !leaf.had_backward || !tensor.is_leaf() || !oracles::IsPlain(tensor))
      continue;
    roots.push_back({.label = leaf.label, .access = "watched", .object = ObjectOf(tensor)});
  }
  return roots;
}

void Leaves::Locate(const std::string& label, int& event, std::string& access) const {
  for (const auto& [of_gradient, leaf] : by_label_) {
    if (label != of_gradient && label != leaf.label) continue;
    event = leaf.event;
    access = leaf.access;
  }
}

void EarlierResults::BeforeEvent() {
  std::erase_if(results_, [](const Result& result) { return result.tensor.expired(); });
  for (Result& result : results_) result.hash = QuickHash(Lock(result.tensor));
}

std::vector<oracles::EarlierResult> EarlierResults::AfterEvent(const LiveSnapshot& after, int event,
                                                               int call) {
  std::vector<oracles::EarlierResult> earlier;
  for (const Result& result : results_) {
    const at::Tensor tensor = Lock(result.tensor);
    const auto is_same = [&](const at::Tensor& other) { return other.is_same(tensor); };
    const auto place = std::ranges::find_if(after.tensors, is_same);
    // A buffer that is handed out again is in the new result, where its old values are not missed.
    const bool is_compared =
        place != after.tensors.end() &&
        std::ranges::any_of(after.snapshot.nodes, [&](const oracles::Node& node) {
          return node.kind == oracles::Kind::kTensor && node.region != oracles::Region::kResult &&
                 is_same(after.tensors[node.link]);
        });
    if (!tensor.defined() || is_compared) continue;
    if (oracles::IsInvalidated(tensor)) {
      has_seen_invalidation_ = true;
      continue;
    }
    earlier.push_back({result.event, result.access, QuickHash(tensor) != result.hash, result.serial,
                       result.call});
  }
  std::size_t added = 0;
  for (int node = 0; node < std::ssize(after.snapshot.nodes) && added < kWatchedResults / 4;
       ++node) {
    const oracles::Node& at = after.snapshot.nodes[node];
    if (at.kind != oracles::Kind::kTensor || at.region != oracles::Region::kResult) continue;
    results_.push_back({WeakTensor(after.TensorAt(node).getIntrusivePtr()), event,
                        after.snapshot.Access(node), after.snapshot.TensorAt(node).serial, call});
    ++added;
  }
  while (results_.size() > kWatchedResults) results_.pop_front();
  return earlier;
}

}  // namespace branchsmith::worker
