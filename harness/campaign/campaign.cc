#include "harness/campaign/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "generators/printer.h"
#include "harness/campaign/programs.h"
#include "harness/triage/confirm.h"

namespace branchsmith::campaign {
namespace {

using triage::Case;
using triage::Finding;
using triage::Trial;

// A second cold run doubles a program's cost.
constexpr std::uint64_t kProgramsPerSecondRun = 64;
// Beyond this, triage is not keeping up, and a difference with a known symptom is only counted.
constexpr std::size_t kMostWaiting = 200;

}  // namespace

Campaign::Campaign(FuzzSettings settings, std::function<void(const Finding&)> on_finding)
    : settings_(std::move(settings)), on_finding_(std::move(on_finding)) {}

Trial Campaign::Run(const generators::Program& program, std::uint64_t index,
                    const std::string& coverage, pool::Worker& worker) {
  Runner runner(settings_, worker);
  Trial trial = runner.Run(program, settings_.backend, "program.py", coverage);
  // The runs that follow are about other backends and other programs.
  trial.settings.coverage.clear();
  std::vector<oracles::Evidence>& findings = trial.judgement.findings;
  std::vector<triage::Rung> rungs;
  if (!findings.empty()) {
    // Whose bug it is says how urgent it is, and the warm child answers that cheaply.
    if (settings_.triages || settings_.backend == "eager") rungs = Locate(runner.trials(), trial);
  } else if ((index + 1) % kProgramsPerSecondRun == 0 && trial.Passes(-1)) {
    if (const auto unsteady = CapturesUnsteadily(runner.trials(), trial)) {
      findings = {*unsteady};
      rungs = {{"capture", settings_.backend, true}};
    }
  }

  const std::set<std::string> constructs = ConstructsIn(program);
  Case judged = trial.Summary();
  judged.path = FileNameOf(settings_.seed, index);
  judged.constructs.assign(constructs.begin(), constructs.end());
  const std::scoped_lock lock(mutex_);
  graphs_ += judged.graphs;
  lines_.insert(trial.compiled.lines.begin(), trial.compiled.lines.end());
  damping_.Record(constructs, !findings.empty());
  cases_[index] = std::move(judged);
  if (findings.empty()) return trial;
  const Cause cause(findings.front(), rungs);
  Found* const like = FirstLike(cause);
  if (like != nullptr && (!like->cause.is_described || waiting_.size() >= kMostWaiting)) {
    ++like->finding.programs;
  } else {
    waiting_.push_back({index, {program, trial, rungs}, cause});
  }
  return trial;
}

Campaign::Found* Campaign::FirstLike(const Cause& cause) {
  const auto like = std::ranges::find_if(found_, [&](auto& f) { return f.cause.LooksLike(cause); });
  return like == found_.end() ? nullptr : &*like;
}

std::list<Campaign::Waiting>::iterator Campaign::NextToTriage(Effort effort) {
  const auto next = [&](bool must_be_new, bool must_be_own) {
    return std::ranges::find_if(waiting_, [&](const Waiting& each) {
      const bool is_own = settings_.backend != "eager" && !each.suspect.IsUpstream();
      // Two jobs would otherwise confirm the same bug side by side.
      const auto blocks = [&](auto& other) {
        return other.is_in_triage && other.cause.LooksLike(each.cause);
      };
      return (is_own || !must_be_own) && (!must_be_new || FirstLike(each.cause) == nullptr) &&
             std::ranges::none_of(waiting_, blocks);
    });
  };
  auto chosen = next(true, true);
  if (effort == Effort::kUrgent) return chosen;
  if (chosen == waiting_.end()) chosen = next(false, true);
  if (chosen == waiting_.end()) chosen = next(true, false);
  return chosen == waiting_.end() ? next(false, false) : chosen;
}

bool Campaign::Triage(pool::Worker& worker, Effort effort) {
  std::unique_lock lock(mutex_);
  const auto chosen = NextToTriage(effort);
  if (chosen == waiting_.end()) return false;
  if (Found* const like = FirstLike(chosen->cause); like != nullptr && effort == Effort::kQuick) {
    ++like->finding.programs;
  } else {
    // It stays in the list meanwhile, in case the campaign is interrupted.
    chosen->is_in_triage = true;
    lock.unlock();
    Examine(*chosen, worker);
    lock.lock();
  }
  waiting_.erase(chosen);
  return true;
}

void Campaign::Examine(const Waiting& waiting, pool::Worker& worker) {
  Examination examination(settings_, worker, waiting.suspect);
  std::unique_lock lock(mutex_);
  std::vector<Cause> causes;
  std::ranges::transform(found_, std::back_inserter(causes), &Found::cause);
  lock.unlock();
  const auto repeated = std::ranges::find_if(causes, [&](const Cause& known) {
    return known.LooksLike(waiting.cause) && examination.IsExplainedBy(known);
  });
  if (repeated != causes.end()) {
    lock.lock();
    ++found_[repeated - causes.begin()].finding.programs;
    return;
  }
  const Cause cause = examination.Reduce();
  lock.lock();
  for (auto& [known, finding] : found_) {
    if (!known.Absorb(cause)) continue;
    finding.cause.assign(known.words.begin(), known.words.end());
    ++finding.programs;
    return;
  }
  lock.unlock();
  const std::optional<Finding> finding = examination.Confirm(cause);
  lock.lock();
  if (finding) {
    found_.push_back({cause, *finding});
    found_.back().cause.stage = finding->stage;
    on_finding_(*finding);
    return;
  }
  Case& judged = cases_[waiting.index];
  Case standing = examination.trial().Summary();
  standing.path = judged.path;
  standing.constructs = judged.constructs;
  judged = std::move(standing);
  if (judged.verdict != triage::Verdict::kAgree) SaveUnconfirmed(waiting);
}

void Campaign::SaveUnconfirmed(const Waiting& waiting) {
  const fs::path file = settings_.out / "unconfirmed" / FileNameOf(settings_.seed, waiting.index);
  WriteFile(file, Print(waiting.suspect.program, {.device = settings_.policy.device}).source);
  cases_[waiting.index].notes.push_back("the program is " + Displayed(file));
}

void Campaign::GiveUpWaiting() {
  const std::scoped_lock lock(mutex_);
  for (const Waiting& each : std::exchange(waiting_, {})) {
    Case& judged = cases_[each.index];
    judged.verdict = triage::Verdict::kInconclusive;
    judged.why = "the campaign ended before this was confirmed: " + each.suspect.evidence().title;
    SaveUnconfirmed(each);
    is_unfinished_ = true;
  }
}

std::map<std::string, int, std::less<>> Campaign::Damped() const {
  const std::scoped_lock lock(mutex_);
  return damping_.Percentages();
}

std::string Campaign::Tally() const {
  const std::scoped_lock lock(mutex_);
  return fmt::format("{} programs, {} graphs, {} findings", cases_.size(), graphs_, found_.size());
}

triage::Results Campaign::Results() const {
  const std::scoped_lock lock(mutex_);
  triage::Results results{.is_campaign = true,
                          .is_unfinished = is_unfinished_,
                          .counts = {{"compiler_lines", lines_.size()}}};
  for (const auto& [index, judged] : cases_) results.cases.push_back(judged);
  for (const Found& each : found_) results.findings.push_back(each.finding);
  return results;
}

}  // namespace branchsmith::campaign
