#include "harness/triage/trial/confirm.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "harness/protocol/pipeline.h"
#include "harness/triage/trial/attribution.h"
#include "harness/triage/trial/documented.h"
#include "harness/triage/trial/repetition.h"
#include "oracles/guards/guards.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;

constexpr int kMostDocumented = 16;

bool CouldBeStale(const Trial& trial, const Evidence& evidence) {
  const bool is_about_the_call =
      evidence.site.IsCall() && evidence.probe.watch_event < 0 && !evidence.IsAboutCapture();
  const bool failed_to_compile = std::ranges::any_of(trial.compiled.frames, [&](const auto& frame) {
    return frame.event == evidence.event && frame.outcome == oracles::FrameOutcome::kFailed;
  });
  return is_about_the_call && !protocol::TargetNamed(evidence.site.backend).is_front_end &&
         !failed_to_compile && oracles::MayHaveReusedCode(trial.compiled.frames, evidence.event);
}

// The script as the user runs it, but with Dynamo's own graphs in place of eager mode. Empty if the
// trial's switches leave the backend its graphs anyway, or if there is no backend to speak of.
std::optional<TrialSettings> AgainstCapture(const Trial& trial) {
  TrialSettings settings{.run = trial.settings.run, .seed = trial.settings.seed};
  const auto taken_back = std::erase_if(settings.run.rules, [&](const std::string& name) {
    const Rule& rule = RuleNamed(name);
    // AOTAutograd traces such a function either way, and hands on the same graph.
    return rule.changes_graphs && (rule.stage != Stage::kAten || !trial.compiled.uses_aten);
  });
  const bool has_backend = std::ranges::any_of(trial.eager.backends, [](const std::string& name) {
    return !protocol::Pipeline::Parse(name).IsExact();
  });
  if (taken_back == 0 || !has_backend || settings.run.captures_reference) return std::nullopt;
  settings.run.captures_reference = true;
  return settings;
}

class Confirmer {
 public:
  Confirmer(Trials& trials, Trial trial) : trials_(trials), trial_(std::move(trial)) {}

  Confirmation Run() && {
    const int graphs = trial_.graphs;
    if (std::optional<Attribution> ordered = WithOneSetOrder(trials_, trial_))
      Accept(*std::move(ordered));
    std::vector<Evidence> shown;
    for (int round = 0; shown.empty() && HasDifference(); ++round) {
      if (round == kMostDocumented) {
        trial_.judgement.findings.clear();
        doubt_ = "it has too many documented differences to be compared";
      } else if (Stands()) {
        shown = Blame();
      }
    }
    if (shown.empty() && doubt_.empty()) shown = CompareBackendAlone();
    if (shown.empty() && !doubt_.empty()) trial_.judgement.inconclusive = doubt_;
    for (const oracles::Explanation& rule : documented_) Tally(trial_.judgement.explained, rule);
    for (std::string& omission : omissions_) {
      if (std::ranges::count(trial_.judgement.not_compared, omission) == 0)
        trial_.judgement.not_compared.push_back(std::move(omission));
    }
    trial_.graphs = graphs;
    return {std::move(trial_), std::move(shown)};
  }

 private:
  bool HasDifference() {
    if (trial_.compiled.backend_takes_entropy && trial_.Agrees() &&
        !std::exchange(has_sampled_, true))
      trial_ = SampleUntilItDiffers(trials_, std::move(trial_));
    return !trial_.judgement.findings.empty();
  }

  // True if the first finding repeats and no rule explains it. Otherwise `trial_` moves on.
  bool Stands() {
    const Evidence first = trial_.judgement.findings.front();
    const bool was_warm = !trial_.settings.run.fresh;
    auto [outcome, repeated] = Repeat(trials_, trial_);
    if (outcome != Repetition::Outcome::kShows) {
      if (outcome == Repetition::Outcome::kGone) {
        doubt_ = "a difference did not show again in a fresh process: " + first.title;
        if (!repeated.Passes(first.event)) repeated.judgement.findings.clear();
      }
      trial_ = std::move(repeated);
      return false;
    }
    trial_ = std::move(repeated);
    // A warm child watches for no preconditions.
    std::optional<Attribution> attribution =
        was_warm ? WithOneSetOrder(trials_, trial_) : std::nullopt;
    // What PyTorch intends, it does every time.
    if (!attribution && !trial_.rate.IsIntermittent()) attribution = Attribute(trials_, trial_);
    if (!attribution) return true;
    if (attribution->rest.judgement.findings.empty() && attribution->rules.empty()) return true;
    Accept(*std::move(attribution));
    return false;
  }

  void Accept(Attribution attribution) {
    const std::vector<Evidence>& found = trial_.judgement.findings;
    const Evidence first =
        found.empty() ? Evidence{.title = "two runs differ", .event = 0} : found.front();
    for (const Rule* rule : attribution.rules) {
      documented_.push_back(Documented(*rule, first));
      if (!rule->omission.empty()) omissions_.push_back(rule->omission);
    }
    for (const oracles::Frame& frame : attribution.rest.compiled.frames) {
      const auto was_captured = [&](const oracles::Frame& before) {
        return before.name == frame.name && before.outcome == oracles::FrameOutcome::kWhole;
      };
      const bool is_skipped = frame.outcome == oracles::FrameOutcome::kFallback ||
                              frame.outcome == oracles::FrameOutcome::kLimit;
      if (is_skipped && std::ranges::any_of(trial_.compiled.frames, was_captured))
        omissions_.push_back("with eager, " + frame.name + ", which a rule's switch runs eagerly");
    }
    trial_ = std::move(attribution.rest);
  }

  // Blames a missing guard if a cold compile agrees.
  std::vector<Evidence> Blame() {
    const Evidence first = trial_.judgement.findings.front();
    if (trial_.rate.IsIntermittent() || trial_.settings.run.captures_reference ||
        !CouldBeStale(trial_, first))
      return trial_.judgement.findings;
    TrialSettings settings = trial_.settings;
    settings.cold_events.push_back(first.event);
    if (!trials_.Run(settings).Passes(first.event)) return trial_.judgement.findings;
    return {oracles::AsStaleCode(first, trial_.compiled.frames)};
  }

  // A check in a graph can fail before or after its writes, and AOTAutograd drops Python's effects.
  bool IsLeftOpen(const Evidence& evidence, const Trial& alone) {
    const auto leaves_open = [](const std::string& name) {
      return RuleNamed(name).leaves_state_open;
    };
    if (!evidence.Concerns(oracles::Concern::kState) ||
        std::ranges::none_of(trial_.settings.run.rules, leaves_open))
      return false;
    return std::ranges::count(alone.compiled.raising_events, evidence.event) > 0 ||
           trials_.Run(WithBackend(alone.settings, "aot_eager")).Shows(evidence);
  }

  // A switch that breaks a graph or recompiles it can take a backend's fault away with it.
  std::vector<Evidence> CompareBackendAlone() {
    const std::optional<TrialSettings> settings = AgainstCapture(trial_);
    if (!settings) return {};
    Trial alone = trials_.Run(*settings);
    // The reference does not run a call eagerly when the compiled side does.
    const bool has_parted = !alone.settings.eager_events.empty();
    const int parted_at = has_parted ? std::ranges::min(alone.settings.eager_events) : 0;
    const auto set_aside = std::erase_if(alone.judgement.findings, [&](const Evidence& evidence) {
      return evidence.IsAboutCapture() || (has_parted && evidence.event >= parted_at) ||
             IsLeftOpen(evidence, alone);
    });
    if (alone.judgement.findings.empty()) {
      if (set_aside > 0 || !alone.Agrees())
        omissions_.emplace_back(
            "some of the graphs that the backend gets without the rules' switches");
      return {};
    }
    Confirmation confirmed = Confirmer(trials_, std::move(alone)).Run();
    if (confirmed.shown.empty()) {
      doubt_ = confirmed.trial.judgement.inconclusive;
    } else {
      trial_ = std::move(confirmed.trial);
    }
    return std::move(confirmed.shown);
  }

  Trials& trials_;
  Trial trial_;
  std::vector<oracles::Explanation> documented_;
  std::vector<std::string> omissions_;
  std::string doubt_;  // why the script cannot be said to agree, whatever else is found
  bool has_sampled_ = false;
};

}  // namespace

Confirmation Confirm(Trials& trials, Trial trial) {
  return Confirmer(trials, std::move(trial)).Run();
}

void NoteConfirmation(Finding& finding, const Trial& confirmed) {
  finding.rate = confirmed.rate;
  if (const double quantile = confirmed.settings.pinned_quantile; quantile > 0)
    finding.Remark(
        fmt::format("confirmed with every random number at its {:.1f}% quantile", 100 * quantile));
  if (const oracles::Evidence& shown = finding.evidence;
      !shown.stale_weight.empty() && shown.Concerns(oracles::Concern::kGuards))
    finding.Remark("a stale weight: freezing has made a constant of " + shown.stale_weight +
                   ", which has changed since");
  if (confirmed.settings.needs_warm_cache)
    finding.Remark("it agrees while Inductor's cache is cold, and differs in the runs after that");
  if (confirmed.settings.run.has_own_generator)
    finding.Remark("it agrees if branchsmith sets Inductor's `fallback_random`");
  if (confirmed.settings.run.captures_reference)
    finding.Remark("beside a documented difference, so the eager side is the backend `eager`");
}

}  // namespace branchsmith::triage
