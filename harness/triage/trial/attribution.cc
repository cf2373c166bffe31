#include "harness/triage/trial/attribution.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "harness/protocol/pipeline.h"
#include "harness/triage/trial/repetition.h"

namespace branchsmith::triage {
namespace {

constexpr int kAnyEvent = std::numeric_limits<int>::max();
// Two members of a set are in the same order in every other pair of processes.
constexpr int kRunsToSeeOtherOrder = 10;
constexpr int kRunsWithOneOrder = 4;

bool IsUnchangedIn(const Trial& switched, const oracles::Evidence& evidence) {
  return RepeatsExactly(switched, evidence) &&
         switched.judgement.findings.front().eager == evidence.eager;
}

class Attributor {
 public:
  Attributor(Trials& trials, const Trial& trial)
      : trials_(trials),
        trial_(trial),
        first_(trial.judgement.findings.front()),
        rules_(RulesFor(trial)) {}

  std::optional<Attribution> Run() && {
    if (rules_.empty()) return std::nullopt;
    Trial switched = SwitchAll();
    if (!IsGone(switched)) return WhatIsLeft(std::move(switched));
    DropNeedless(switched);
    if (!ShowsAtTheirStage()) return std::nullopt;
    if (std::optional<Trial> control = OutlivingItsCause())
      return Attribution{.rest = *std::move(control)};
    // It has come twice and gone once. A fault that shows in some runs only can do that too.
    if (!trials_.Run(trial_.settings).Shows(first_)) return std::nullopt;
    switched = With(rules_);
    if (!IsGone(switched)) return Attribution{.rest = std::move(switched)};
    return Attribution{std::move(rules_), std::move(switched)};
  }

 private:
  Trial With(const Rules& rules) { return trials_.Run(WithSwitches(trial_.settings, rules)); }

  [[nodiscard]] bool Has(const char* name) const {
    return std::ranges::count(rules_, &RuleNamed(name)) > 0;
  }

  [[nodiscard]] bool IsGone(const Trial& switched) const {
    const bool fails_alike =
        switched.judgement.findings.empty() && first_.IsError() &&
        !switched.eager.raised.type.empty() &&
        std::ranges::count(switched.settings.run.rules, "control-flow-limits") > 0;
    // A script that fails eagerly further on is no worse for the switch.
    const bool fails_as_before = switched.judgement.findings.empty() &&
                                 switched.judgement.inconclusive.empty() &&
                                 switched.compiled.IsDone() && !trial_.eager.raised.type.empty() &&
                                 switched.eager.calls == trial_.eager.calls &&
                                 switched.eager.raised.type == trial_.eager.raised.type;
    return switched.Passes(first_.event) || fails_alike || fails_as_before;
  }

  // Several rules can be at work in one call, and a switch can lead the script to another's code.
  Trial SwitchAll() {
    Trial switched = With(rules_);
    if (Has("is-compiling") && switched.eager.raised.type != trial_.eager.raised.type) {
      // The path for the compiler does not run eagerly.
      std::ranges::replace(rules_, &RuleNamed("is-compiling"), &RuleNamed("never-compiling"));
      switched = With(rules_);
    }
    while (!IsGone(switched) && !switched.judgement.findings.empty()) {
      Rules more = RulesFor(switched);
      if (Has("never-compiling")) std::erase(more, &RuleNamed("is-compiling"));
      if (more.empty()) break;
      rules_.insert(rules_.end(), more.begin(), more.end());
      switched = With(rules_);
    }
    if (!IsGone(switched) && Has("set-order") && DependsOnSetOrder(switched)) {
      // Python's order cannot be imitated for every way to build a set.
      rules_.push_back(&RuleNamed("sets-run-eagerly"));
      Trial uncaptured = With(rules_);
      if (IsGone(uncaptured)) return uncaptured;
      rules_.pop_back();
    }
    return switched;
  }

  // Skipping a frame cures every bug in it, so the order must first be seen to matter.
  bool DependsOnSetOrder(const Trial& switched) {
    if (switched.judgement.findings.empty()) return false;
    const oracles::Evidence& left = switched.judgement.findings.front();
    const auto in_order = [&](const char* order) {
      return trials_.Run(WithSwitch(switched.settings, order));
    };
    if (rules_.size() > 1 || RepeatsExactly(switched, first_)) {
      if (RepeatsExactly(in_order("sets-reversed"), left)) return false;
    }
    // Values that change by themselves, such as garbage, say nothing about the order.
    return RepeatsExactly(trials_.Run(switched.settings), left);
  }

  // A fault beside a documented difference is shown without it, so that it is located rightly.
  [[nodiscard]] std::optional<Attribution> WhatIsLeft(Trial switched) const {
    const std::vector<oracles::Evidence>& left = switched.judgement.findings;
    if (left.empty() || left.front().event != first_.event) return std::nullopt;
    if (IsUnchangedIn(switched, first_) || (left.front().IsError() && !first_.IsError()))
      return std::nullopt;
    return Attribution{.rest = std::move(switched)};
  }

  void DropNeedless(Trial& switched) {
    // From the back, where the switches are that leave most uncompared.
    for (std::size_t i = rules_.size(); i-- > 0 && rules_.size() > 1;) {
      Rules fewer = rules_;
      fewer.erase(fewer.begin() + i);
      if (Trial without = With(fewer); IsGone(without)) {
        rules_ = std::move(fewer);
        switched = std::move(without);
      }
    }
  }

  // What Dynamo or AOTAutograd does on purpose, it does without the backend under test too.
  bool ShowsAtTheirStage() {
    const protocol::Pipeline tested = protocol::Pipeline::Parse(first_.site.backend);
    const auto shows_with = [&](const char* backend) {
      if (tested.text == backend) return true;
      const Trial alone = trials_.Run(WithBackend(trial_.settings, backend));
      return !alone.judgement.findings.empty() && !alone.Passes(first_.event);
    };
    const bool involves_aten = std::ranges::count(rules_, Stage::kAten, &Rule::stage) > 0;
    return tested.IsExact() || (involves_aten && shows_with("aot_eager")) || shows_with("eager");
  }

  // A run in which the rules' cause is undone and the difference is still there, if so.
  std::optional<Trial> OutlivingItsCause() {
    Rules others;
    Rules undone;
    for (const Rule* rule : rules_) (rule->control.empty() ? others : undone).push_back(rule);
    if (undone.empty()) return std::nullopt;
    TrialSettings settings = WithSwitches(trial_.settings, others);
    for (const Rule* rule : undone) settings = WithSwitch(std::move(settings), rule->control);
    Trial control = trials_.Run(settings);
    // A control reaches only the objects that a snapshot does, and only the latest call's autocast.
    const auto is_undone = [&](const Rule* rule) {
      return rule->stage == Stage::kAten
                 ? trials_.Run(WithBackend(settings, "aot_eager")).Passes(first_.event)
                 : !HasSeen(control, rule->name, first_.event);
    };
    if (!control.Shows(first_) || !std::ranges::all_of(undone, is_undone)) return std::nullopt;
    return control;
  }

  Trials& trials_;
  const Trial& trial_;
  const oracles::Evidence& first_;
  Rules rules_;
};

}  // namespace

std::optional<Attribution> Attribute(Trials& trials, const Trial& trial) {
  return Attributor(trials, trial).Run();
}

std::optional<Attribution> WithOneSetOrder(Trials& trials, const Trial& trial) {
  const Rule& rule = RuleNamed("stable-hashes");
  const auto is_upset = [](const Trial& each) {
    return !each.judgement.findings.empty() || VariesEagerly(each, kAnyEvent) ||
           each.judgement.halt == oracles::Halt::kOutOfStep ||
           each.judgement.halt == oracles::Halt::kEagerRunsEndDifferently;
  };
  if (!HasSeen(trial, rule.name, kAnyEvent) || !is_upset(trial) ||
      std::ranges::count(trial.settings.run.rules, rule.name) > 0)
    return std::nullopt;
  const TrialSettings settings = WithSwitch(trial.settings, rule.name);
  Trial ordered = trials.Run(settings);
  if (ordered.eager.raised.type != trial.eager.raised.type ||
      (ordered.graphs == 0 && trial.graphs > 0))
    return std::nullopt;
  if (trial.judgement.findings.empty()) {
    return Attribution{is_upset(ordered) ? Rules() : Rules{&rule}, std::move(ordered)};
  }
  const oracles::Evidence& first = trial.judgement.findings.front();
  if (!VariesEagerly(trial, kAnyEvent) && IsUnchangedIn(ordered, first)) return std::nullopt;
  const int event = first.event;
  for (int run = 1; run < kRunsWithOneOrder && ordered.Passes(event); ++run)
    ordered = trials.Run(settings);
  if (!ordered.Passes(event)) {
    if (ordered.judgement.findings.empty()) return std::nullopt;
    return Attribution{.rest = std::move(ordered)};
  }
  for (int run = 0; run < kRunsToSeeOtherOrder; ++run) {
    trials.ForgetRecording();
    const Trial alone = trials.Run(WithBackend(trial.settings, "eager"));
    if (!alone.Passes(event) || (VariesEagerly(alone, event) && !VariesEagerly(ordered, event)))
      return Attribution{{&rule}, std::move(ordered)};
  }
  return std::nullopt;
}

}  // namespace branchsmith::triage
