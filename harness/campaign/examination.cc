#include "harness/campaign/examination.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "generators/printer.h"
#include "generators/shrink.h"
#include "harness/triage/confirm.h"
#include "harness/triage/reproducer.h"
#include "oracles/breaks.h"

namespace branchsmith::campaign {
namespace {

using generators::Program;
using triage::Finding;
using triage::Trial;

// A program that is half reduced by then is still worth having.
constexpr auto kLongestReduction = std::chrono::seconds(30);

bool IsUpstream(const std::vector<triage::Rung>& rungs) {
  return !rungs.empty() && StageOf(rungs) != rungs.back().stage;
}

// The one difference that is about no event.
bool IsUnsteadyCapture(const oracles::Evidence& evidence) { return evidence.event < 0; }

// It takes a pair of fresh runs to confirm.
triage::Confirmation ConfirmUnsteadyCapture(triage::Trials& trials, pool::Request settings) {
  settings.fresh = true;
  triage::Confirmation confirmation{trials.Run(settings)};
  if (const auto unsteady = CapturesUnsteadily(trials, confirmation.trial)) {
    confirmation.shown = confirmation.trial.judgement.findings = {*unsteady};
  }
  return confirmation;
}

}  // namespace

bool Suspect::IsUpstream() const { return campaign::IsUpstream(rungs); }

std::optional<oracles::Evidence> CapturesUnsteadily(triage::Trials& trials, const Trial& first) {
  const Trial second = trials.Run(first.settings);
  if (!first.compiled.IsDone() || !second.compiled.IsDone()) return std::nullopt;
  return oracles::FindUnsteadyCapture(first.compiled.frames, second.compiled.frames);
}

Examination::Examination(const FuzzSettings& settings, pool::Worker& worker, Suspect suspect)
    : settings_(settings), runner_(settings, worker), suspect_(std::move(suspect)) {}

const std::string& Examination::EarliestBackend() const {
  return std::ranges::find(suspect_.rungs, true, &triage::Rung::differs)->backend;
}

bool Examination::IsExplainedBy(const Cause& known) {
  if (!known.is_described) return true;
  if (known.words.empty() || !known.FitsInto(AllIngredients(suspect_.program))) return false;
  const Trial rest = runner_.Run(Without(suspect_.program, known.words), EarliestBackend());
  return rest.judgement.findings.empty() && rest.Passes(-1);
}

Cause Examination::Reduce() {
  Cause cause(suspect_.evidence(), suspect_.rungs);
  const bool can_reduce = settings_.triages && suspect_.trial.compiled.status != "hung" &&
                          !IsUnsteadyCapture(suspect_.evidence());
  if (!can_reduce) return cause;
  const auto deadline = std::chrono::steady_clock::now() + kLongestReduction;
  const auto still_differs = [&](const Program& program) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    const Trial trial = runner_.Run(program, EarliestBackend());
    const std::vector<oracles::Evidence>& found = trial.judgement.findings;
    return trial.eager.raised.type.empty() && !found.empty() &&
           Cause(found.front(), suspect_.rungs).LooksLike(cause);
  };
  reduced_ = Shrink(suspect_.program, still_differs);
  cause.Describe(*reduced_);
  return cause;
}

std::optional<Finding> Examination::Confirm(const Cause& cause) {
  std::optional<Finding> finding;
  if (reduced_) finding = Confirm(cause, *reduced_, "reduced.py");
  // Reducing may have led to another stage's bug, or to something that is documented.
  if (!finding) return Confirm(cause, suspect_.program, "program.py");
  const fs::path original = fs::path(finding->evidence.site.file).replace_filename("program.py");
  WriteFile(original, Print(suspect_.program, {.device = settings_.policy.device}).source);
  return finding;
}

std::optional<Finding> Examination::Confirm(const Cause& cause, const Program& program,
                                            const std::string& name) {
  const bool is_original = &program == &suspect_.program;
  triage::Trials& trials = runner_.trials();
  standing_ = is_original ? runner_.Resume(program, name, suspect_.trial)
                          : runner_.Run(program, settings_.backend, name);
  if (standing_.judgement.findings.empty()) return std::nullopt;
  const oracles::Evidence first = standing_.judgement.findings.front();
  std::vector<triage::Rung> rungs = is_original ? suspect_.rungs : Locate(trials, standing_);
  if (!is_original && StageOf(rungs) != cause.stage) return std::nullopt;

  triage::Confirmation confirmed{standing_, {first}};
  if (settings_.triages) {
    confirmed = IsUnsteadyCapture(first) ? ConfirmUnsteadyCapture(trials, standing_.settings)
                                         : triage::Confirm(trials, standing_);
  }
  standing_ = std::move(confirmed.trial);
  if (confirmed.shown.empty()) return std::nullopt;
  // A documented difference stood before it, and that is what was located.
  if (!standing_.Shows(first)) rungs = Locate(trials, standing_);
  Finding finding{.id = cause.Id(settings_.backend),
                  .evidence = confirmed.shown.front(),
                  .stage = rungs.empty() ? cause.stage : StageOf(rungs),
                  .rungs = rungs,
                  .is_confirmed = settings_.triages,
                  .fails = !IsUpstream(rungs),
                  .cause = {cause.words.begin(), cause.words.end()}};
  if (!finding.fails) finding.remark = "upstream: it also shows without " + settings_.backend;
  WriteReproducer(finding, standing_, settings_.out, trials.worker(), settings_.triages);
  return finding;
}

}  // namespace branchsmith::campaign
