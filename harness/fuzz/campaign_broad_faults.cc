// The part of Campaign that keeps a young backend from drowning. A fault that shows on the plainest
// of graphs is reported once. The backend's contract then allows it for the rest of the run, so
// that the comparison goes on behind it.
#include <algorithm>
#include <utility>

#include "harness/fuzz/campaign.h"
#include "harness/fuzz/clauses.h"
#include "harness/protocol/contracts.h"
#include "harness/triage/cause/stages.h"

namespace branchsmith::fuzz {

constexpr std::uint64_t kFirstPlainIndex = std::uint64_t{1} << 39U;

std::string Campaign::ClauseOf(const oracles::Evidence& evidence, protocol::Stage stage,
                               bool has_large_integers) const {
  const bool may_be_young =
      settings_.triages && stage == protocol::Stage::kBackend && settings_.pipeline.MayFallBack();
  return std::string(may_be_young ? ClauseFor(evidence, has_large_integers) : "");
}

void Campaign::StepAround(const std::string& clause) {
  DeclareContract(settings_.pipeline.target.name, protocol::ContractSource::kObserved,
                  Allowing(clause));
  breadths_[clause] = Breadth::kBroad;
}

void Campaign::StepAroundStored(pool::Worker& worker) {
  std::set<std::string> clauses;
  for (const Found& each : found_) {
    const triage::Finding& finding = each.entry.finding;
    const bool has_integers = finding.cause.situation.contains("integers");
    if (!each.entry.is_fixed)
      clauses.insert(ClauseOf(finding.evidence, finding.stage, has_integers));
  }
  for (const std::string& clause : clauses) {
    if (PlainProgramNeeding(clause, settings_, worker)) StepAround(clause);
  }
}

void Campaign::TriageIfBroad(std::list<Queued>::iterator queued, pool::Worker& worker) {
  const std::string clause = queued->clause;
  Queued plain{.record = queued->record, .is_broad = true};
  // A sweep's program is about its own operator, so it runs again with the others.
  const bool is_swept = !queued->suspect.program.subject.empty();
  if (is_swept) {
    plain.record.index += kFirstPlainIndex;
    plain.record.judged.swept = {};
  }
  if (std::optional<Suspect> suspect = PlainProgramNeeding(clause, settings_, worker)) {
    plain.suspect = *std::move(suspect);
    ProgramTriage triage(settings_, experiments_, worker, plain.suspect);
    TriageOne(plain, triage, /*has_time=*/true);
  }
  const std::scoped_lock lock(mutex_);
  breadths_[clause] = Breadth::kNarrow;
  queued->is_in_triage = false;
  // Nothing is stepped around that has not been reported.
  const auto reported = cases_.find(plain.record.index);
  if (reported == cases_.end() || reported->second.finding.empty()) return;
  StepAround(clause);
  if (!is_swept) queue_.erase(queued);
}

bool Campaign::IsHeldUp(const Queued& queued) const {
  const auto breadth = breadths_.find(queued.clause);
  return breadth != breadths_.end() && breadth->second != Breadth::kNarrow && !queued.has_run_again;
}

void Campaign::RunAgainBehindBroadFaults(pool::Worker& worker) {
  while (true) {
    std::unique_lock lock(mutex_);
    const auto held = std::ranges::find_if(queue_, [&](const Queued& each) {
      return IsHeldUp(each) && !each.is_in_triage && breadths_.at(each.clause) == Breadth::kBroad;
    });
    if (held == queue_.end()) return;
    Prepared prepared{.program = held->suspect.program,
                      .index = held->record.index,
                      .swept = held->record.judged.swept,
                      .key = held->record.key,
                      .is_run_again = true};
    queue_.erase(held);
    lock.unlock();
    Run(prepared, "", worker);
  }
}

}  // namespace branchsmith::fuzz
