#include "harness/worker/native/observers/recorder.h"

#include <algorithm>
#include <utility>

namespace branchsmith::worker {

Recorder::Recorder(const std::string& trace) : trace_(trace) { serials_.LogUses(); }

oracles::SnapshotLimits Recorder::Prepare() {
  const auto spare = static_cast<int>(std::max<std::int64_t>(spare_nodes_, 0));
  const auto for_results = static_cast<int>(std::max<std::int64_t>(spare_result_nodes_, 0));
  return {.results = {.nodes = 20'000 + (for_results / 4), .width = 2 * (64 + (for_results / 20))},
          .others = {.nodes = 20'000 + (spare / 16), .width = 2 * (64 + (spare / 200))}};
}

void Recorder::Began(LiveSnapshot& before, Instructions& /*instructions*/) {
  unstored_.clear();
  for (std::size_t i = 0; i < before.tensors.size(); ++i) {
    oracles::TensorInfo& info = before.snapshot.tensors[i];
    // A model's weights are the same on both sides unless an event changes them.
    if (before.is_parameter[i] && IsLarge(before.tensors[i])) {
      unstored_.insert(info.content);
    } else {
      trace_.Store(before.tensors[i], info);
    }
  }
  event_.before = std::move(before.snapshot);
}

void Recorder::Ended(LiveSnapshot& after, Instructions& /*instructions*/) {
  for (std::size_t i = 0; i < after.tensors.size(); ++i) {
    oracles::TensorInfo& info = after.snapshot.tensors[i];
    if (!after.is_parameter[i] || !unstored_.contains(info.content)) {
      trace_.Store(after.tensors[i], info);
    }
  }
  event_.after = std::move(after.snapshot);
  const std::int64_t in_results =
      std::ranges::count(event_.after.nodes, oracles::Region::kResult, &oracles::Node::region);
  spare_result_nodes_ -= in_results;
  spare_nodes_ -= std::ssize(event_.before.nodes) + std::ssize(event_.after.nodes) - in_results;
  event_.used = serials_.TakeUses();
  if (event_.site.IsEnd()) serials_.StopLogging();
  trace_.Append(event_);
}

}  // namespace branchsmith::worker
