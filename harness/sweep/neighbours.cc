#include "harness/sweep/neighbours.h"

#include <algorithm>
#include <array>

#include "harness/fuzz/clauses.h"
#include "harness/sweep/programs.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::sweep {
namespace {

// Those that keep every bit of a wrong value come first.
constexpr auto kCandidates = std::to_array<const char*>(
    {"torch.stack([$x, $x])", "-$x", "$x + $x", "$x * 2", "$x.logical_not()", "$x.clone()"});

}  // namespace

bool Neighbours::Runs(const std::string& neighbour, const std::string& dtype, int times,
                      pool::Worker& worker) {
  fuzz::Runner runner(settings_, worker);
  const generators::Program program =
      fuzz::WithinContract(ProgramOfNeighbours(neighbour, dtype, times), settings_.pipeline);
  triage::Trial trial = runner.trials().Run(runner.Write(program, settings_.pipeline));
  // The sweep is about to step around a fault that shows in every graph.
  std::erase_if(trial.judgement.findings, [&](const oracles::Evidence& each) {
    const std::string_view clause = fuzz::ClauseFor(each, fuzz::HasLargeIntegers(program));
    return PlainProgramNeeding(clause, settings_, worker).has_value();
  });
  return CellVerdictOf(trial.Summary()) == triage::CellVerdict::kAgree;
}

std::string Neighbours::For(const std::string& dtype, pool::Worker& worker) {
  const std::scoped_lock lock(mutex_);
  if (by_dtype_.contains(dtype)) return by_dtype_[dtype];
  const auto* const found = std::ranges::find_if(
      kCandidates, [&](const char* each) { return Runs(each, dtype, 2, worker); });
  return by_dtype_[dtype] = found == kCandidates.end() ? "" : *found;
}

bool Neighbours::AreNeeded(pool::Worker& worker) {
  const std::scoped_lock lock(mutex_);
  if (!are_needed_) {
    const std::string neighbour = settings_.pipeline.MayFallBack() ? For("float32", worker) : "";
    are_needed_ = !neighbour.empty() && !Runs(neighbour, "float32", 1, worker);
  }
  return *are_needed_;
}

}  // namespace branchsmith::sweep
