#include "harness/campaign/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "harness/campaign/programs.h"
#include "harness/triage/confirm.h"
#include "harness/triage/reproducer.h"
#include "oracles/breaks.h"

namespace branchsmith::campaign {
namespace {

using triage::Case;
using triage::Finding;
using triage::Trial;

// A second cold run doubles a program's cost.
constexpr std::uint64_t kProgramsPerSecondRun = 16;

// An error's first words, without the numbers that change from one program to the next.
std::string Gist(const oracles::Evidence& evidence) {
  std::string gist = evidence.oracle == "errors" ? evidence.compiled.substr(0, 100) : "";
  std::erase_if(gist, [](unsigned char c) { return std::isalpha(c) == 0; });
  return gist.substr(0, 70);
}

std::string KindOf(const oracles::Evidence& evidence, const std::string& stage) {
  return fmt::format("{}\n{}\n{}\n{}", evidence.title, Gist(evidence), stage,
                     evidence.site.backend);
}

// Unlike the other oracles' findings, this one is confirmed by a pair of fresh runs.
std::optional<oracles::Evidence> FindUnsteadyCapture(triage::Trials& trials, const Trial& first) {
  const auto differs = [](const Trial& a, const Trial& b) {
    const bool are_whole = a.compiled.IsDone() && b.compiled.IsDone();
    return are_whole ? oracles::FindUnsteadyCapture(a.compiled.frames, b.compiled.frames)
                     : std::nullopt;
  };
  if (!differs(first, trials.Run(first.settings))) return std::nullopt;
  pool::Request fresh = first.settings;
  fresh.fresh = true;
  const Trial again = trials.Run(fresh);
  return differs(again, trials.Run(fresh));
}

}  // namespace

Campaign::Campaign(FuzzSettings settings, std::function<void(const Finding&)> on_finding)
    : settings_(std::move(settings)), on_finding_(std::move(on_finding)) {}

void Campaign::RunProgram(std::uint64_t index, pool::Worker& worker) {
  const fs::path script = worker.folder() / FileNameOf(settings_.seed, index);
  WriteFile(script, GenerateOn(worker, settings_.seed, index, "eager").source);
  triage::Trials trials(worker);
  Trial trial = trials.Run({.script = script,
                            .backend = settings_.backend,
                            .fresh = false,
                            .timeout = settings_.timeout,
                            .marked = true});
  Case judged = trial.judgement.findings.empty() ? trial.Summary() : Triage(trials, trial);
  if (judged.verdict == triage::Verdict::kAgree && (index + 1) % kProgramsPerSecondRun == 0) {
    if (std::optional<oracles::Evidence> unsteady = FindUnsteadyCapture(trials, trial)) {
      Finding finding = MakeFinding(*std::move(unsteady), {{"capture", settings_.backend, true}});
      finding.is_confirmed = true;
      WriteReproducer(finding, trial, settings_.out, worker, /*verify=*/false);
      judged.verdict = triage::Verdict::kDiffer;
      std::unique_lock lock(mutex_);
      ++kinds_[finding.id].programs;
      lock.unlock();
      Publish(finding.id, finding);
    }
  }
  judged.path = script.filename();
  fs::remove(script);
  const std::scoped_lock lock(mutex_);
  graphs_ += judged.graphs;
  cases_[index] = std::move(judged);
}

Case Campaign::Triage(triage::Trials& trials, const Trial& trial) {
  const oracles::Evidence& first = trial.judgement.findings.front();
  // Whose bug it is tells kinds apart, and the warm child answers that cheaply.
  const bool locates = settings_.triages || settings_.backend == "eager";
  std::vector<triage::Rung> rungs = locates ? Locate(trials, trial) : std::vector<triage::Rung>();
  const std::string kind = KindOf(first, locates ? StageOf(rungs) : "");
  std::unique_lock lock(mutex_);
  if (++kinds_[kind].programs > 1) return trial.Summary();
  lock.unlock();

  auto [standing, shown] =
      settings_.triages ? Confirm(trials, trial) : triage::Confirmation{trial, {first}};
  if (shown.empty()) {
    lock.lock();
    kinds_.erase(kind);
    return standing.Summary();
  }
  Finding finding = MakeFinding(shown.front(), std::move(rungs));
  finding.is_confirmed = settings_.triages;
  WriteReproducer(finding, standing, settings_.out, trials.worker(), settings_.triages);
  Publish(kind, finding);
  return standing.Summary();
}

Finding Campaign::MakeFinding(oracles::Evidence evidence, std::vector<triage::Rung> rungs) const {
  Finding finding{.evidence = std::move(evidence),
                  .stage = rungs.empty() ? "unlocated" : StageOf(rungs),
                  .rungs = std::move(rungs)};
  finding.id = triage::IdOf(KindOf(finding.evidence, finding.stage));
  if (!finding.rungs.empty() && finding.stage != finding.rungs.back().stage) {
    finding.fails = false;
    finding.remark = "upstream: it also shows without " + settings_.backend;
  }
  return finding;
}

void Campaign::Publish(const std::string& kind, const Finding& finding) {
  const std::scoped_lock lock(mutex_);
  kinds_[kind].finding = finding.id;
  // Its folder now holds this program.
  const bool is_new =
      std::erase_if(findings_, [&](const Finding& f) { return f.id == finding.id; }) == 0;
  findings_.push_back(finding);
  if (is_new) on_finding_(finding);
}

std::string Campaign::Tally() const {
  const std::scoped_lock lock(mutex_);
  return fmt::format("{} programs, {} graphs, {} findings", cases_.size(), graphs_,
                     findings_.size());
}

triage::Results Campaign::Results() const {
  const std::scoped_lock lock(mutex_);
  triage::Results results{.is_campaign = true, .findings = findings_};
  for (const auto& [index, judged] : cases_) results.cases.push_back(judged);
  for (Finding& finding : results.findings) {
    finding.programs = 0;
    for (const auto& [name, kind] : kinds_) {
      if (kind.finding == finding.id) finding.programs += kind.programs;
    }
  }
  return results;
}

}  // namespace branchsmith::campaign
