#include "harness/worker/native/observers/nudged_run.h"

#include <algorithm>
#include <utility>

#include "harness/worker/native/snapshots/value_hashes.h"
#include "oracles/tensors/values.h"

namespace branchsmith::worker {

NudgedRun::NudgedRun(const std::string& trace, const std::string& candidates,
                     std::vector<oracles::Promises> promises, ShadowRun* shadow,
                     const std::string& output)
    : Rerun(trace, candidates, std::move(promises), shadow), output_(output) {}

oracles::TensorInfo NudgedRun::Store(const at::Tensor& tensor) {
  if (!tensor.defined()) return {};
  oracles::TensorInfo info = oracles::InfoOf(tensor);
  info.content = HashValues(tensor);
  output_.Store(tensor, info);
  return info;
}

void NudgedRun::Consider(const oracles::Comparison& with_eager, const LiveSnapshot& after) {
  using oracles::Aspect;
  NudgedEvent record{.index = index_,
                     .is_flipped = shadow_->escapes().has_flipped(),
                     .raised = event_.raised.type};
  for (const oracles::Difference& difference : candidate_->differences) {
    const int node = eager_.after.Resolve(difference.left);
    const int mine = with_eager.partner[node];
    NudgedOutcome& outcome = record.outcomes.emplace_back();
    outcome.has_other_form = mine < 0 || std::ranges::any_of(
                                             with_eager.differences,
                                             [&](const auto& other) {
                                               return eager_.after.Resolve(other.left) == node &&
                                                      !oracles::IsAboutNumbers(other.aspect);
                                             });
    if (mine < 0) continue;
    outcome.text = after.snapshot.nodes[mine].text;
    if (outcome.has_other_form || difference.aspect != Aspect::kValues) continue;
    outcome.values = Store(after.TensorAt(mine));
    outcome.radius = Store(oracles::Folded(BoundAt(after, mine)).radius);
  }
  output_.Append(record);
}

}  // namespace branchsmith::worker
