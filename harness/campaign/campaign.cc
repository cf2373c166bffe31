#include "harness/campaign/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "generators/printer.h"
#include "harness/campaign/programs.h"
#include "harness/triage/confirm.h"
#include "harness/triage/reproducer.h"
#include "oracles/breaks.h"

namespace branchsmith::campaign {
namespace {

using triage::Case;
using triage::Finding;
using triage::Trial;
using triage::Verdict;

// A second cold run doubles a program's cost.
constexpr std::uint64_t kProgramsPerSecondRun = 64;

// An error's first words, without the numbers that change from one program to the next.
std::string Gist(const oracles::Evidence& evidence) {
  std::string gist = evidence.oracle == "errors" ? evidence.compiled.substr(0, 100) : "";
  std::erase_if(gist, [](unsigned char c) { return std::isalpha(c) == 0; });
  return gist.substr(0, 70);
}

std::string StageIn(const std::vector<triage::Rung>& rungs) {
  return rungs.empty() ? "unlocated" : StageOf(rungs);
}

std::string KindOf(const oracles::Evidence& evidence, const std::vector<triage::Rung>& rungs) {
  return fmt::format("{}\n{}\n{}\n{}", evidence.title, Gist(evidence), StageIn(rungs),
                     evidence.site.backend);
}

bool IsUpstream(const std::vector<triage::Rung>& rungs) {
  return !rungs.empty() && StageOf(rungs) != rungs.back().stage;
}

std::optional<oracles::Evidence> CapturesUnsteadily(triage::Trials& trials, const Trial& first) {
  const Trial second = trials.Run(first.settings);
  if (!first.compiled.IsDone() || !second.compiled.IsDone()) return std::nullopt;
  return oracles::FindUnsteadyCapture(first.compiled.frames, second.compiled.frames);
}

// Unlike the other oracles' findings, this one takes a pair of fresh runs to confirm.
triage::Confirmation ConfirmUnsteadyCapture(triage::Trials& trials, pool::Request settings) {
  settings.fresh = true;
  triage::Confirmation confirmation{trials.Run(settings)};
  if (const auto unsteady = CapturesUnsteadily(trials, confirmation.trial)) {
    confirmation.shown = confirmation.trial.judgement.findings = {*unsteady};
  }
  return confirmation;
}

}  // namespace

Campaign::Campaign(FuzzSettings settings, std::function<void(const Finding&)> on_finding)
    : settings_(std::move(settings)), on_finding_(std::move(on_finding)) {}

Trial Campaign::Run(const generators::Program& program, std::uint64_t index,
                    const std::string& coverage, pool::Worker& worker) {
  const generators::Script script = Print(program, {.device = settings_.policy.device});
  const fs::path file = worker.folder() / FileNameOf(settings_.seed, index);
  WriteFile(file, script.source);
  triage::Trials trials(worker);
  Trial trial = trials.Run({.script = file,
                            .backend = settings_.backend,
                            .fresh = false,
                            .timeout = settings_.timeout,
                            .marked = script.is_marked,
                            .coverage = coverage});
  std::vector<oracles::Evidence>& findings = trial.judgement.findings;
  std::vector<triage::Rung> rungs;
  if (!findings.empty()) {
    // Whose bug it is tells kinds apart, and the warm child answers that cheaply.
    if (settings_.triages || settings_.backend == "eager") rungs = Locate(trials, trial);
  } else if ((index + 1) % kProgramsPerSecondRun == 0 && trial.Passes(-1)) {
    if (const auto unsteady = CapturesUnsteadily(trials, trial)) {
      findings = {*unsteady};
      rungs = {{"capture", settings_.backend, true}};
    }
  }
  fs::remove(file);

  const std::set<std::string> constructs = ConstructsIn(program);
  Case judged = trial.Summary();
  judged.path = file.filename();
  judged.constructs.assign(constructs.begin(), constructs.end());
  const std::scoped_lock lock(mutex_);
  graphs_ += judged.graphs;
  lines_.insert(trial.compiled.lines.begin(), trial.compiled.lines.end());
  damping_.Record(constructs, !findings.empty());
  cases_[index] = std::move(judged);
  if (!findings.empty()) Report({index, script.source, trial, std::move(rungs)});
  return trial;
}

void Campaign::Report(Suspect suspect) {
  Kind& kind = kinds_[KindOf(suspect.trial.judgement.findings.front(), suspect.rungs)];
  if (kind.finding) {
    ++kind.finding->programs;
    return;
  }
  kind.is_own = settings_.backend != "eager" && !IsUpstream(suspect.rungs);
  kind.waiting.push_back(std::move(suspect));
}

bool Campaign::Triage(pool::Worker& worker, bool only_own) {
  std::unique_lock lock(mutex_);
  const auto next = [&](bool must_be_own) {
    return std::ranges::find_if(kinds_, [&](const auto& entry) {
      const Kind& kind = entry.second;
      return !kind.waiting.empty() && !kind.is_in_triage && (kind.is_own || !must_be_own);
    });
  };
  auto chosen = next(true);
  if (chosen == kinds_.end() && !only_own) chosen = next(false);
  if (chosen == kinds_.end()) return false;
  Kind& kind = chosen->second;
  kind.is_in_triage = true;
  // It stays in the queue meanwhile, in case the campaign is interrupted.
  Suspect suspect = kind.waiting.front();
  lock.unlock();
  std::optional<Finding> finding = Examine(suspect, worker);
  lock.lock();
  kind.is_in_triage = false;
  Case& judged = cases_[suspect.index];
  Case standing = suspect.trial.Summary();
  standing.path = judged.path;
  standing.constructs = judged.constructs;
  judged = std::move(standing);
  if (!finding) {
    kind.waiting.pop_front();
    return true;
  }
  finding->programs = static_cast<int>(std::exchange(kind.waiting, {}).size());
  kind.finding = std::move(finding);
  const bool is_new = std::ranges::none_of(found_, [&](const std::string& name) {
    return kinds_[name].finding->id == kind.finding->id;
  });
  found_.push_back(chosen->first);
  if (is_new) on_finding_(*kind.finding);
  return true;
}

std::optional<Finding> Campaign::Examine(Suspect& suspect, pool::Worker& worker) const {
  const fs::path file = worker.folder() / FileNameOf(settings_.seed, suspect.index);
  WriteFile(file, suspect.source);
  suspect.trial.settings.script = file;
  const oracles::Evidence first = suspect.trial.judgement.findings.front();
  triage::Trials trials(worker);
  triage::Confirmation confirmed{suspect.trial, {first}};
  if (settings_.triages) {
    confirmed = first.event < 0 ? ConfirmUnsteadyCapture(trials, suspect.trial.settings)
                                : Confirm(trials, suspect.trial);
  }
  suspect.trial = std::move(confirmed.trial);
  std::optional<Finding> finding;
  if (!confirmed.shown.empty()) {
    const oracles::Evidence& shown = confirmed.shown.front();
    // A documented difference may have stood before it, and that is what was located.
    if (!suspect.trial.Shows(first) && !suspect.rungs.empty()) {
      suspect.rungs = Locate(trials, suspect.trial);
    }
    finding = {.id = triage::IdOf(KindOf(shown, suspect.rungs)),
               .evidence = shown,
               .stage = StageIn(suspect.rungs),
               .rungs = suspect.rungs,
               .is_confirmed = settings_.triages,
               .fails = !IsUpstream(suspect.rungs)};
    if (!finding->fails) finding->remark = "upstream: it also shows without " + settings_.backend;
    WriteReproducer(*finding, suspect.trial, settings_.out, worker, settings_.triages);
  }
  fs::remove(file);
  return finding;
}

std::map<std::string, int, std::less<>> Campaign::Damped() const {
  const std::scoped_lock lock(mutex_);
  return damping_.Percentages();
}

std::string Campaign::Tally() const {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> ids;
  for (const std::string& name : found_) ids.insert(kinds_.at(name).finding->id);
  return fmt::format("{} programs, {} graphs, {} findings", cases_.size(), graphs_, ids.size());
}

triage::Results Campaign::Results() const {
  const std::scoped_lock lock(mutex_);
  triage::Results results{.is_campaign = true, .counts = {{"compiler_lines", lines_.size()}}};
  std::map<std::uint64_t, Case> cases = cases_;
  for (const auto& [name, kind] : kinds_) {
    for (const Suspect& suspect : kind.waiting) {
      cases[suspect.index].verdict = Verdict::kInconclusive;
      cases[suspect.index].why = "the campaign ended before this was confirmed: " +
                                 suspect.trial.judgement.findings.front().title;
    }
  }
  for (auto& [index, judged] : cases) results.cases.push_back(std::move(judged));
  for (const std::string& name : found_) {
    Finding finding = *kinds_.at(name).finding;
    // Triage can show two kinds to be one. Its folder holds the later program.
    const auto earlier = std::ranges::find(results.findings, finding.id, &Finding::id);
    if (earlier == results.findings.end()) {
      results.findings.push_back(std::move(finding));
    } else {
      finding.programs += earlier->programs;
      *earlier = std::move(finding);
    }
  }
  return results;
}

}  // namespace branchsmith::campaign
