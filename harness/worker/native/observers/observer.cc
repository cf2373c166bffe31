#include "harness/worker/native/observers/observer.h"

#include <algorithm>

#include "oracles/tensors/values.h"

namespace branchsmith::worker {

Observer::Observer()
    : walker_(py::module_::import("branchsmith.worker.contents"), serials_),
      leaves_behind_(
          py::module_::import("branchsmith.worker.standalone.common").attr("leaves_behind")) {}

Instructions Observer::Begin(oracles::Site site, std::vector<Root> roots) {
  const oracles::Unobserved unobserved;
  ++index_;
  event_ = {.site = std::move(site)};
  event_.limits = Prepare();
  if (event_.site.IsBackward()) of_leaves_ = leaves_.ForBackward();
  if (event_.site.IsEnd()) of_leaves_ = leaves_.ForEnd();
  roots.insert(roots.end(), of_leaves_.begin(), of_leaves_.end());
  LiveSnapshot before = walker_.WalkBefore(roots, event_.limits);
  if (event_.site.IsCall()) leaves_.Track(before, index_, event_.site.call, leaves_behind_);
  fingerprint_ = before.fingerprint;
  Instructions instructions;
  Began(before, instructions);
  earlier_.BeforeEvent();
  if (instructions.stop) return instructions;
  surroundings_.BeforeEvent(before.tensors, event_.before);
  draws_.Start([this, last = std::uint64_t{0}](const Draw& draw) mutable {
    event_.distinct_draws += int{std::exchange(last, draw.origin) != draw.origin};
    Drew(draw);
  });
  return instructions;
}

Instructions Observer::End(std::vector<Root> roots, oracles::Raised raised,
                           std::vector<oracles::OperationCount> operations,
                           std::vector<std::string> streams) {
  const oracles::Unobserved unobserved;
  event_.draws = draws_.Stop();
  event_.rewinds = draws_.HasRewound();
  Ending();
  event_.raised = std::move(raised);
  event_.operations = std::move(operations);
  event_.streams = std::move(streams);
  roots.insert(roots.end(), of_leaves_.begin(), of_leaves_.end());
  of_leaves_.clear();
  LiveSnapshot after = walker_.WalkAfter(roots, event_.limits);
  // Lazy modules make their parameters during the call.
  if (event_.site.IsCall()) leaves_.Track(after, index_, event_.site.call, py::none());
  event_.earlier = earlier_.AfterEvent(after, index_, event_.site.call);
  event_.spilled = surroundings_.AfterEvent(after);
  for (const std::string& omission : after.left_out) NoteOmission(omission);
  Instructions instructions;
  Ended(after, instructions);
  return instructions;
}

void Observer::NoteExpired(const std::vector<std::uintptr_t>& storages) {
  expired_.clear();
  for (const std::uintptr_t address : storages) expired_.push_back(serials_.Find(address));
}

void Observer::BeforeBackend(const std::vector<Root>& roots) {
  const oracles::Unobserved unobserved;
  walker_.BeforeBackend(roots, event_.limits);
}

void Observer::AfterBackend(const std::vector<Root>& roots) {
  const oracles::Unobserved unobserved;
  walker_.AfterBackend(roots, event_.limits);
}

void Observer::NoteUnmatched(const oracles::Comparison& comparison,
                             const oracles::Snapshot& eager) {
  for (const int node : comparison.lazy)
    judgement_.lazy_iterators.push_back({index_, eager.Access(node), eager.Path(node)});
  for (const int node : comparison.unmatched) {
    NoteOmission(eager.Path(node) + ": eager's " + eager.nodes[node].type +
                 " cannot be matched with what the compiled run has there");
  }
}

void Observer::NoteOmission(const std::string& omission) {
  constexpr std::size_t kNamed = 32;
  std::vector<std::string>& named = judgement_.not_compared;
  if (named.size() > kNamed || std::ranges::count(named, omission) > 0) return;
  named.push_back(named.size() < kNamed ? omission : "and more");
}

}  // namespace branchsmith::worker
