#include "harness/worker/native/observers/lockstep_observer.h"

#include <utility>

#include "oracles/errors/errors.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {

using oracles::Aspect;

LockstepObserver::LockstepObserver(const std::string& trace,
                                   std::vector<oracles::Promises> promises)
    : trace_(trace), promises_(std::move(promises)) {}

oracles::SnapshotLimits LockstepObserver::Prepare() {
  eager_ = trace_.Next<oracles::Event>().value_or(
      oracles::Event{.site = {.kind = oracles::EventKind::kEnd}});
  return eager_.limits;
}

bool LockstepObserver::InStep() const { return oracles::SameSite(eager_.site, event_.site); }

void LockstepObserver::Began(LiveSnapshot& before, Instructions& instructions) {
  initial_differences_.clear();
  same_layouts_ = true;
  same_start_ = eager_.before.nodes.size() == before.snapshot.nodes.size();
  if (InStep()) {
    const auto differences = Compare(eager_.before, before.snapshot, false).differences;
    for (const auto& difference : differences) SeeInput(difference, before);
    for (const auto& difference : differences) {
      if ((!aligns_zero_gradients_ && IsZeroAgainstNone(difference, eager_.before, before)) ||
          Align(difference, eager_.before, before, instructions)) {
        continue;
      }
      if (difference.aspect == Aspect::kInnerStrides || difference.aspect == Aspect::kStrides) {
        same_layouts_ = false;
      } else if (difference.aspect != Aspect::kFreeStrides) {
        initial_differences_.push_back(difference);
        same_start_ = false;
      }
    }
  }
  saved_values_.BeginEvent(before);
  event_.before = std::move(before.snapshot);
}

bool LockstepObserver::IsZeroAgainstNone(const oracles::Difference& difference,
                                         const oracles::Snapshot& eager, const LiveSnapshot& mine) {
  const oracles::Node& left = eager.nodes[difference.left];
  const oracles::Node& right = mine.snapshot.nodes[difference.right];
  if (difference.aspect != Aspect::kType || left.region != oracles::Region::kGradient) return false;
  at::Tensor gradient;
  if (left.type == "NoneType" && right.kind == oracles::Kind::kTensor) {
    gradient = mine.TensorAt(difference.right);
  } else if (right.type == "NoneType" && left.kind == oracles::Kind::kTensor) {
    gradient = trace_.Load(eager.TensorAt(difference.left));
  }
  return gradient.defined() && !gradient.is_meta() && !gradient.any().item<bool>();
}

bool LockstepObserver::Align(const oracles::Difference& difference, const oracles::Snapshot& eager,
                             const LiveSnapshot& mine, Instructions& instructions) {
  if (difference.aspect == Aspect::kFloat) {
    instructions.assignments.emplace_back(mine.snapshot.Access(difference.right),
                                          NumberIn(eager.nodes[difference.left]));
    const int parent = mine.snapshot.nodes[difference.right].parent;
    return parent < 0 || mine.snapshot.nodes[parent].kind != oracles::Kind::kTuple;
  }
  const auto owner = mine.owners.find(difference.right);
  const bool is_gradient = difference.aspect == Aspect::kType && owner != mine.owners.end();
  if (difference.aspect != Aspect::kValues && !is_gradient) return false;
  const bool has_values = eager.nodes[difference.left].kind == oracles::Kind::kTensor;
  const at::Tensor values =
      has_values ? trace_.Load(eager.TensorAt(difference.left)) : at::Tensor();
  if (is_gradient && eager.nodes[difference.left].type == "NoneType") {
    owner->second.mutable_grad() = at::Tensor();
  } else if (!values.defined()) {
    return false;
  } else if (is_gradient) {
    owner->second.mutable_grad() = values.to(owner->second.device());
  } else {
    oracles::Overwrite(mine.TensorAt(difference.right), values);
  }
  return true;
}

void LockstepObserver::AlignAll(const oracles::Comparison& comparison, const LiveSnapshot& after,
                                Instructions& instructions) {
  for (const auto& difference : comparison.differences) {
    if (difference.aspect == Aspect::kValues) saved_values_.Keep(after.TensorAt(difference.right));
  }
  for (const auto& difference : comparison.differences) {
    if (aligns_zero_gradients_ || !IsZeroAgainstNone(difference, eager_.after, after))
      Align(difference, eager_.after, after, instructions);
  }
  saved_values_.NoteAligned();
  if (event_.streams != eager_.streams) instructions.streams = eager_.streams;
}

oracles::Promises LockstepObserver::PromisesOf(const oracles::Site& site) const {
  const auto found = std::ranges::find(promises_, site.backend, &oracles::Promises::backend);
  return found == promises_.end() ? oracles::Promises() : *found;
}

void LockstepObserver::Explain(oracles::Reason reason, const std::string& rule,
                               const std::string& detail) {
  oracles::Tally(judgement_.explained,
                 {.reason = reason, .rule = rule, .detail = detail, .event = index_});
}

}  // namespace branchsmith::worker
