// Tensors from earlier events that later ones may write to. None of them is kept alive.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/worker/native/snapshots/walker.h"
#include "oracles/trace/event.h"

namespace branchsmith::worker {

using WeakTensor = c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

// The tensors that a backward pass may give a gradient. The two sides' autograd graphs differ, so
// a leaf is named after where a compiled call first met it.
class Leaves {
 public:
  // `behind` is Python that lists the leaves from which a tensor was computed outside the calls.
  void Track(const LiveSnapshot& live, int event, int call, const py::object& behind);
  // One root per gradient, whose access is `watched.grad`. A hook may use a gradient up, as when an
  // optimizer steps in it, so the leaves that have hooks are roots too.
  std::vector<Root> ForBackward();
  // The leaves that have been trained, for what no later call has shown.
  std::vector<Root> ForEnd() const;
  // Fills in how a reproducer finds the leaf that the root `label` is about.
  void Locate(const std::string& label, int& event, std::string& access) const;

 private:
  struct Leaf {
    WeakTensor tensor;
    int event;
    std::string access;
    std::string label;  // of its values; the key is that of its gradient
    int last_seen;
    bool had_backward = false;
  };
  template <class Name>
  void Add(const at::Tensor& tensor, int event, int call, const Name& name);

  std::map<std::string, Leaf> by_label_;
  std::unordered_map<const c10::TensorImpl*, Leaf*> by_tensor_;
};

// What the latest calls returned, to see whether a later event overwrites it.
class EarlierResults {
 public:
  void BeforeEvent();
  // Leaves out the tensors in `after`, whose values are compared anyway.
  std::vector<oracles::EarlierResult> AfterEvent(const LiveSnapshot& after, int event, int call);
  // Whether torch has ever invalidated one of them.
  [[nodiscard]] bool has_seen_invalidation() const { return has_seen_invalidation_; }

 private:
  struct Result {
    WeakTensor tensor;
    int event;
    std::string access;
    int serial;
    int call;
    std::uint64_t hash = 0;
  };
  bool has_seen_invalidation_ = false;
  std::deque<Result> results_;
};

}  // namespace branchsmith::worker
