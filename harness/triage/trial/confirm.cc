#include "harness/triage/trial/confirm.h"

#include <algorithm>
#include <utility>

#include "harness/triage/trial/documented.h"
#include "oracles/guards/guards.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;

constexpr int kMostDocumented = 16;

TrialSettings WithRules(TrialSettings settings, const std::vector<std::string>& rules) {
  for (const std::string& rule : rules) {
    if (std::ranges::count(settings.run.rules, rule) == 0) settings.run.rules.push_back(rule);
  }
  return settings;
}

// Whether the trial's first finding is this one down to its values.
bool RepeatsExactly(const Trial& trial, const Evidence& evidence) {
  if (!trial.Shows(evidence)) return false;
  const Evidence& found = trial.judgement.findings.front();
  return evidence.IsError() || (found.path == evidence.path && found.compiled == evidence.compiled);
}

bool CouldBeStale(const Trial& trial, const Evidence& evidence) {
  const bool is_about_the_call =
      evidence.site.IsCall() && evidence.probe.watch_event < 0 && !evidence.IsAboutCapture();
  const bool failed_to_compile = std::ranges::any_of(trial.compiled.frames, [&](const auto& frame) {
    return frame.event == evidence.event && frame.outcome == oracles::FrameOutcome::kFailed;
  });
  return is_about_the_call && !failed_to_compile &&
         oracles::MayHaveReusedCode(trial.compiled.frames, evidence.event);
}

class Confirmer {
 public:
  Confirmer(Trials& trials, Trial trial) : trials_(trials), trial_(std::move(trial)) {}

  Confirmation Run() && {
    const int graphs = trial_.graphs;
    std::vector<Evidence> shown;
    for (int round = 0; shown.empty() && !trial_.judgement.findings.empty(); ++round) {
      if (round == kMostDocumented) {
        GiveUp("it has too many documented differences to be compared");
      } else if (Repeat()) {
        shown = Blame();
      }
    }
    for (const oracles::Explanation& rule : documented_) Tally(trial_.judgement.explained, rule);
    trial_.graphs = graphs;
    return {std::move(trial_), std::move(shown)};
  }

 private:
  void GiveUp(std::string why) {
    trial_.judgement.findings.clear();
    trial_.judgement.inconclusive = std::move(why);
  }

  // True if the first finding repeats and no rule explains it. Otherwise `trial_` is updated.
  bool Repeat() {
    const Evidence first = trial_.judgement.findings.front();
    TrialSettings again = trial_.settings;
    again.run.fresh = again.keeps_guards = true;
    ++again.noise;
    // One run both repeats the difference and rules out every documented cause.
    const std::vector<std::string> rules = RulesFor(first);
    Trial switched = trials_.Run(WithRules(again, rules));
    if (rules.empty() ? switched.Shows(first) : RepeatsExactly(switched, first)) {
      std::erase_if(trial_.judgement.findings,
                    [&](const Evidence& e) { return !switched.Shows(e); });
      trial_.settings = again;
      trial_.eager.source = switched.eager.source;
      trial_.compiled.frames = switched.compiled.frames;
      return true;
    }
    Trial repeated = rules.empty() ? switched : trials_.Run(again);
    if (!repeated.Shows(first)) {
      // Simulated rounding is a sample; one that explains the difference is enough.
      const bool is_explained =
          repeated.Passes(first.event) && repeated.compiled.judgement.candidates > 0;
      if (is_explained) {
        trial_ = std::move(repeated);
      } else {
        GiveUp("a difference did not show again in a fresh process: " + first.title);
      }
      return false;
    }
    trial_ = std::move(repeated);
    return !ExplainByRules(first, rules);
  }

  bool ExplainByRules(const Evidence& first, const std::vector<std::string>& rules) {
    // A rule that takes away this difference may leave another at the same event.
    for (const std::string& rule : rules) {
      if (std::ranges::count(trial_.settings.run.rules, rule) > 0) continue;
      Trial switched = trials_.Run(WithRules(trial_.settings, {rule}));
      const std::vector<Evidence>& left = switched.judgement.findings;
      // Values that change by themselves, such as garbage, say nothing about a rule.
      const bool has_changed = RepeatsExactly(trial_, first) && !left.empty() &&
                               left.front().event == first.event && !left.front().IsError() &&
                               !RepeatsExactly(switched, first);
      // The order matters here, and the switch cannot give Python's for every way to build a set.
      if (has_changed && rule == "set-order") {
        switched = trials_.Run(WithRules(switched.settings, {"sets-run-eagerly"}));
      }
      const bool fails_alike = switched.judgement.findings.empty() &&
                               rule == "control-flow-limits" && !switched.eager.raised.type.empty();
      if (!switched.Passes(first.event) && !has_changed && !fails_alike) continue;
      documented_.push_back(Documented(rule, first));
      trial_ = std::move(switched);
      return true;
    }
    return false;
  }

  // Blames a missing guard if a cold compile agrees. Empty if PyTorch omits that guard by design.
  std::vector<Evidence> Blame() {
    const Evidence first = trial_.judgement.findings.front();
    if (!CouldBeStale(trial_, first)) return trial_.judgement.findings;
    TrialSettings settings = trial_.settings;
    settings.cold_events.push_back(first.event);
    Trial cold = trials_.Run(settings);
    if (!cold.Passes(first.event)) return trial_.judgement.findings;
    const std::string rule = UnguardedByDesign(first);
    if (rule.empty()) return {oracles::AsStaleCode(first, trial_.compiled.frames)};
    documented_.push_back(Documented(rule, first));
    trial_ = std::move(cold);
    return {};
  }

  Trials& trials_;
  Trial trial_;
  std::vector<oracles::Explanation> documented_;
};

}  // namespace

Confirmation Confirm(Trials& trials, Trial trial) {
  return Confirmer(trials, std::move(trial)).Run();
}

TrialSettings WithoutDocumented(TrialSettings settings, const Evidence& evidence) {
  return WithRules(std::move(settings), RulesFor(evidence));
}

}  // namespace branchsmith::triage
