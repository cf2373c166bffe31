// The part of Trials that runs a script again, with other settings, for what one trial left open.
#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "harness/protocol/pipeline.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;
using protocol::Pipeline;

constexpr std::size_t kMostRefusals = 16;
// Not round, so that none is a threshold in the script, and exact in bfloat16 on either side of
// 1/2.
constexpr std::array kPinnedQuantiles = {1 / 256.0, 79 / 256.0, 177 / 256.0, 255 / 256.0};

}  // namespace

Trial Trials::WithWarmStart(Trial trial) {
  // A changed script or a patched torch starts cold again.
  if (!(trial.settings.is_as_shipped || trial.settings.needs_warm_cache) ||
      !trial.compiled.has_filled_cache || !trial.Agrees())
    return trial;
  TrialSettings settings = trial.settings;
  settings.needs_warm_cache = true;
  // The resolution is known, and needs no second eager run.
  settings.measures = false;
  Trial warm = RunOnce(settings);
  if (!warm.judgement.findings.empty()) return warm;
  if (const Case summary = warm.Summary(); summary.verdict != Verdict::kAgree)
    trial.judgement.GiveUp("it agrees from a cold cache, but from a warm one " + summary.why);
  return trial;
}

Trial Trials::WithRefusals(Trial trial) {
  for (std::size_t retries = 0;; ++retries) {
    TrialSettings settings = trial.settings;
    // After a refusal the script may go another way, so only the first one is certain. Nothing
    // depends on a call that --explore has added.
    std::map<std::string, int> refusals = trial.compiled.refusals;
    const int explored = settings.run.explore_at;
    std::erase_if(refusals,
                  [&](const auto& each) { return explored >= 0 && each.second >= explored; });
    if (refusals.empty()) return trial;
    if (retries == kMostRefusals) {
      trial.judgement.findings.clear();
      trial.judgement.GiveUp("too many of its calls are refused");
      return trial;
    }
    for (const auto& [process, event] : refusals) settings.run.refused[process].push_back(event);
    Trial refused = RunOnce(settings);
    // If the script does not expect torch's refusal, the comparison has already said so.
    if (!refused.eager.raised.type.empty() && !trial.judgement.inconclusive.empty()) return trial;
    trial = std::move(refused);
  }
}

Trial Trials::WithOwnGenerator(Trial trial) {
  const auto has_own = [](const std::string& backend) {
    return Pipeline::Parse(backend).target.has_own_generator;
  };
  const bool could_differ =
      trial.compiled.judgement.has_drawn &&
      (trial.compiled.uses_inductor || std::ranges::any_of(trial.eager.backends, has_own));
  if (!trial.settings.is_as_shipped || trial.settings.run.has_own_generator || !could_differ ||
      !trial.Agrees())
    return trial;
  TrialSettings settings = trial.settings;
  settings.run.has_own_generator = true;
  Trial own = Run(settings);
  if (!own.Agrees()) return own;
  oracles::Judgement& judgement = trial.judgement;
  judgement.resolution = std::max(judgement.resolution, own.judgement.resolution);
  for (const std::string& omission : own.judgement.not_compared) {
    if (std::ranges::count(judgement.not_compared, omission) == 0)
      judgement.not_compared.push_back(omission + ", under Inductor's own generator");
  }
  for (oracles::Explanation& explanation : judgement.explained) {
    if (explanation.rule == oracles::kOwnGenerator)
      explanation.detail = "Inductor has its own generator, and agrees with that and with eager's";
  }
  return trial;
}

Trial Trials::WithPinnedDraws(Trial trial) {
  if (!trial.has_unread_draws || !trial.judgement.findings.empty() ||
      trial.settings.pinned_quantile > 0)
    return trial;
  TrialSettings settings = trial.settings;
  for (const double quantile : kPinnedQuantiles) {
    settings.pinned_quantile = quantile;
    Trial pinned = RunOnce(settings);
    // A loop that draws until it is content may never end.
    if (!pinned.judgement.findings.empty() && !pinned.judgement.findings.front().IsError() &&
        pinned.compiled.IsDone())
      return pinned;
  }
  trial.judgement.not_compared.emplace_back(
      "which random number the backend uses for which element");
  return trial;
}

// That a script sees the other of the two is documented. That an optimizer then moves a weight is
// not.
Trial Trials::WithZeroGradientsTried(Trial trial) {
  oracles::Judgement& judgement = trial.judgement;
  const auto cause =
      std::ranges::find(judgement.explained, oracles::kZeroGradient, &oracles::Explanation::rule);
  if (!HasGoneWrong(judgement) || cause == judgement.explained.end() ||
      trial.settings.aligns_zero_gradients)
    return trial;
  TrialSettings settings = trial.settings;
  settings.aligns_zero_gradients = true;
  Trial aligned = RunOnce(settings);
  if (judgement.findings.empty()) return aligned;
  Evidence& first = judgement.findings.front();
  if (!first.Concerns(oracles::Concern::kState) || aligned.Shows(first)) return aligned;
  first.changes.push_back(cause->detail);
  judgement.explained.erase(cause);
  return trial;
}

// Draining moves a generator's work into the call, so it gets a trial of its own, after the script
// has been compared as it is written.
Trial Trials::WithDrainedIterators(Trial trial) {
  const std::vector<oracles::LazyIterator> lazy = trial.compiled.judgement.lazy_iterators;
  if (lazy.empty()) return trial;
  std::vector<oracles::LazyIterator> left = lazy;
  if (trial.Passes(lazy.back().event) && trial.judgement.findings.empty()) {
    TrialSettings settings = trial.settings;
    settings.run.drained.insert(settings.run.drained.end(), lazy.begin(), lazy.end());
    Trial drained = RunOnce(settings);
    if (!drained.judgement.findings.empty()) return drained;
    if (drained.Passes(lazy.back().event)) {
      trial.judgement.explained = drained.judgement.explained;
      trial.judgement.not_compared = drained.judgement.not_compared;
      left = drained.compiled.judgement.lazy_iterators;
    }
  }
  for (const oracles::LazyIterator& iterator : left) {
    const std::string omission = iterator.path + ": what this iterator yields";
    if (std::ranges::count(trial.judgement.not_compared, omission) == 0)
      trial.judgement.not_compared.push_back(omission);
  }
  return trial;
}

}  // namespace branchsmith::triage
