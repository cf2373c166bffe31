#include "harness/fuzz/batch.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace branchsmith::fuzz {
namespace {

constexpr std::size_t kFirstBatch = 8;
constexpr std::size_t kLargestBatch = 48;

}  // namespace

Batch::Batch(const FuzzSettings& settings, pool::Worker& worker, std::string coverage)
    : settings_(settings),
      worker_(worker),
      coverage_(std::move(coverage)),
      size_(Runner(settings, worker).BuildsAhead(settings.pipeline) ? kFirstBatch : 1) {}

void Batch::Add(Prepared prepared) {
  waiting_.push_back(std::move(prepared));
  is_built_ = false;
}

Prepared Batch::Take() {
  if (size_ > 1) Build();
  Prepared next = std::move(waiting_.front());
  waiting_.pop_front();
  if (waiting_.empty() && size_ > 1) size_ = std::min(3 * size_, kLargestBatch);
  return next;
}

void Batch::Build() {
  Runner runner(settings_, worker_);
  // A program that is not dense may leave torch in a state for which the child is replaced. So
  // those are lowered first and compared last, and what a crash has taken with it is lowered again.
  const int process = runner.BuildKernels();
  std::ranges::stable_partition(waiting_,
                                [](const Prepared& each) { return each.program.IsDense(); });
  const auto is_ready = [&](const Prepared& each) { return each.lowered.process == process; };
  if (is_built_ && (is_ready(waiting_.front()) || !waiting_.front().program.IsDense())) return;
  for (Prepared& each : std::views::reverse(waiting_)) {
    runner.UsePatches(each.patches);
    protocol::LowerReply lowered = runner.Lower(each.program, is_built_ ? "" : coverage_);
    if (!is_built_) each.lowered = lowered;
    each.lowered.process = lowered.process;
  }
  int builder = runner.BuildKernels();
  // The child may have been replaced on the way. A program that ends it itself has no process.
  const auto is_lost = [&](const Prepared& each) {
    return each.program.IsDense() && each.lowered.process != 0 && each.lowered.process != builder;
  };
  if (std::ranges::any_of(waiting_, is_lost)) {
    for (const Prepared& each : waiting_ | std::views::filter(is_lost))
      Runner(settings_, worker_, each.patches).Lower(each.program, "");
    builder = runner.BuildKernels();
  }
  for (Prepared& each : waiting_) each.lowered.process = builder;
  is_built_ = true;
}

}  // namespace branchsmith::fuzz
