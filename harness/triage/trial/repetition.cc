#include "harness/triage/trial/repetition.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "harness/clock.h"
#include "harness/protocol/pipeline.h"

namespace branchsmith::triage {
namespace {

constexpr int kRunsForRate = 10;
// A fault of one run in ten shows again in this many with a chance of 95%.
constexpr int kMostRuns = 30;
// What only a campaign's warm child has shown is most often due to the programs before it.
constexpr int kMostRunsAfterWarm = 10;
// A slow script, or one that hangs, gets fewer runs.
constexpr double kRepetitionSeconds = 180;
// Spent on a script that has agreed so far.
constexpr double kSamplingSeconds = 20;

// Memory that is overwritten gives a wrong value in one run, and a crash in the next.
bool ShowsSameFault(const Trial& trial, const oracles::Evidence& evidence) {
  if (trial.judgement.findings.empty()) return false;
  const oracles::Evidence& found = trial.judgement.findings.front();
  return trial.Shows(evidence) || found.symptom == oracles::Symptom::kDies ||
         (found.event == evidence.event && !found.IsAboutCapture());
}

// The second eager run is a sample, of rounding and of the script's own chance. One that explains
// the difference is enough, but only if the compiled run did have that difference.
bool IsExplainedBySample(Trials& trials, const Trial& latest, const Trial& seen) {
  const oracles::Evidence& evidence = seen.judgement.findings.front();
  if (!latest.Passes(evidence.event) || latest.compiled.judgement.candidates == 0) return false;
  return (VariesEagerly(latest, evidence.event) && !VariesEagerly(seen, evidence.event)) ||
         trials.JudgeAgain(latest, seen.settings.seed).Shows(evidence);
}

// Whether the difference also shows now and then when the call is compiled on neither side.
bool ShowsUncompiled(Trials& trials, TrialSettings settings, const oracles::Evidence& evidence) {
  if (evidence.symptom == oracles::Symptom::kDies || evidence.IsAboutCapture()) return false;
  settings.run.captures_reference = settings.marked = false;
  for (int event = 0; event <= evidence.event; ++event) settings.eager_events.push_back(event);
  const Stopwatch stopwatch;
  for (int run = 0; run < kRunsForRate && stopwatch.Seconds() < kRepetitionSeconds; ++run) {
    trials.ForgetRecording();
    if (trials.Run(settings).Shows(evidence)) return true;
  }
  return false;
}

}  // namespace

bool RepeatsExactly(const Trial& trial, const oracles::Evidence& evidence) {
  if (!trial.Shows(evidence)) return false;
  const oracles::Evidence& found = trial.judgement.findings.front();
  return evidence.IsError() || (found.path == evidence.path && found.compiled == evidence.compiled);
}

bool VariesEagerly(const Trial& trial, int event) {
  return std::ranges::any_of(trial.judgement.explained, [&](const oracles::Explanation& each) {
    return each.reason == oracles::Reason::kNondeterministic && each.event <= event;
  });
}

Repetition Repeat(Trials& trials, const Trial& seen) {
  using Outcome = Repetition::Outcome;
  const oracles::Evidence& evidence = seen.judgement.findings.front();
  const bool was_fresh = seen.settings.run.fresh;
  TrialSettings again = seen.settings;
  again.run.fresh = again.keeps_guards = true;
  ++again.seed;
  // Races lie in kernels. A campaign, which pays for each run, is content with one repetition.
  const bool may_race = !protocol::Pipeline::Parse(evidence.site.backend).IsExact() &&
                        seen.compiled.status != protocol::Status::kHung;
  const int runs_if_steady = seen.compiled.backend_takes_entropy ? kRunsForRate
                             : was_fresh && may_race             ? 3
                                                                 : 2;
  const int most_runs = was_fresh ? kMostRuns : kMostRunsAfterWarm;

  const Stopwatch stopwatch;
  Rate rate = seen.rate.runs > 0 ? seen.rate : Rate{.shown = 1, .runs = 1};
  std::optional<Trial> showing;
  Trial latest;
  const auto has_enough = [&] {
    if (stopwatch.Seconds() > kRepetitionSeconds) return true;
    return rate.runs >= (!rate.IsIntermittent() ? runs_if_steady
                         : showing              ? kRunsForRate
                                                : most_runs);
  };
  do {
    // The eager run may be the one that varies.
    if (rate.IsIntermittent()) trials.ForgetRecording();
    latest = trials.Run(again);
    ++rate.runs;
    if (ShowsSameFault(latest, evidence)) {
      ++rate.shown;
      if (!showing || latest.Shows(evidence)) showing = latest;
    } else if (IsExplainedBySample(trials, latest, seen)) {
      return {Outcome::kHarmless, std::move(latest)};
    }
  } while (!has_enough());
  if (!showing || (rate.IsIntermittent() && ShowsUncompiled(trials, again, evidence)))
    return {Outcome::kGone, std::move(latest)};
  if (showing->Shows(evidence)) {
    std::erase_if(showing->judgement.findings, [&](const auto& each) { return !seen.Shows(each); });
  }
  showing->rate = rate;
  return {Outcome::kShows, *std::move(showing)};
}

Trial SampleUntilItDiffers(Trials& trials, Trial agreeing) {
  const Stopwatch stopwatch;
  for (int runs = 2; runs <= kRunsForRate && stopwatch.Seconds() < kSamplingSeconds; ++runs) {
    Trial sample = trials.Run(agreeing.settings);
    if (sample.judgement.findings.empty()) continue;
    sample.rate = {.shown = 1, .runs = runs};
    return sample;
  }
  return agreeing;
}

Rate MeasureRate(Trials& trials, const Trial& confirmed) {
  const Stopwatch stopwatch;
  Rate rate = confirmed.rate;
  for (; rate.runs < kRunsForRate && stopwatch.Seconds() < kRepetitionSeconds; ++rate.runs) {
    if (ShowsSameFault(trials.Run(confirmed.settings), confirmed.judgement.findings.front()))
      ++rate.shown;
  }
  return rate;
}

}  // namespace branchsmith::triage
