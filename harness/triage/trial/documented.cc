#include "harness/triage/trial/documented.h"

#include <algorithm>
#include <utility>

#include "harness/protocol/pipeline.h"
#include "oracles/guards/guards.h"

namespace branchsmith::triage {
namespace {

using oracles::Evidence;
using oracles::Symptom;

bool RanOlderCode(const Evidence& evidence, const Trial& trial) {
  return oracles::MayHaveReusedCode(trial.compiled.frames, evidence.event);
}

bool IsFailedCheck(const Evidence& evidence, const Trial& /*trial*/) {
  return evidence.symptom == Symptom::kRaises && evidence.error_types.back() == "RuntimeError";
}

bool IsInBackward(const Evidence& evidence, const Trial& /*trial*/) {
  return evidence.site.IsBackward();
}

// With torch's own control flow the eager side shares Dynamo's bugs, so it excuses only errors, and
// a result that requires a gradient because something in the other arm does.
bool IsLimitOfControlFlow(const Evidence& evidence, const Trial& /*trial*/) {
  return evidence.IsError() || evidence.symptom == Symptom::kRequiresGrad;
}

bool OnlyStandsIn(const Evidence& /*evidence*/, const Trial& /*trial*/) { return false; }

const std::vector<Rule>& AllRules() {
  constexpr const char* kAsks = "the code asks is_compiling()";
  constexpr const char* kHooks =
      "compiled code does not notice module hooks that change after compiling";
  constexpr const char* kAllows =
      "the script allows Dynamo to run a function once, later or not at all";
  constexpr const char* kUnordered = "a set has no promised order";
  static const std::vector<Rule> rules = {
      {.name = "is-compiling", .meaning = kAsks, .changes_graphs = false},
      {.name = "never-compiling",
       .meaning = kAsks,
       .reported_as = "is-compiling",
       .fits = OnlyStandsIn,
       .omission = "with eager, the path taken when is_compiling() is true"},
      {.name = "late-hook", .meaning = kHooks, .control = "first-hooks"},
      {.name = "late-global-hook",
       .meaning = kHooks,
       .reported_as = "late-hook",
       .fits = RanOlderCode,
       .control = "first-hooks"},
      {.name = "first-hooks", .fits = OnlyStandsIn},
      {.name = "first-defaults", .fits = OnlyStandsIn},
      {.name = "rebound-defaults",
       .meaning = "compiled code does not notice a function's rebound __defaults__",
       .fits = RanOlderCode,
       .control = "first-defaults"},
      {.name = "aliased-parameters",
       .meaning = "compiled code does not check whether two Parameters are one object",
       .fits = RanOlderCode},
      {.name = "lru-cache",
       .meaning = "Dynamo ignores lru_cache and traces the function each time"},
      {.name = "object-lifetime",
       .meaning = "compiled code promises nothing about when an object dies",
       .changes_graphs = false},
      {.name = "set-order", .meaning = kUnordered},
      {.name = "stable-hashes",
       .meaning = kUnordered,
       .reported_as = "set-order",
       .fits = OnlyStandsIn,
       .changes_graphs = false},
      {.name = "sets-run-eagerly",
       .meaning = kUnordered,
       .reported_as = "set-order",
       .fits = OnlyStandsIn,
       .omission = "with eager, the frames that use sets, which were run eagerly"},
      {.name = "numpy-random",
       .meaning = "Dynamo draws numpy.random's numbers from torch's generator",
       .omission = "with eager, the calls of numpy.random, which were run eagerly"},
      {.name = "opted-in", .meaning = kAllows},
      {.name = "allowed-in-graph",
       .meaning = kAllows,
       .reported_as = "opted-in",
       .stage = Stage::kAten,
       .leaves_state_open = true},
      {.name = "assert-rewritten",
       .meaning = "Dynamo turns an assert on a tensor into a check in the graph",
       .fits = IsFailedCheck,
       .leaves_state_open = true,
       .omission = "with eager, the asserts on tensors, which were run eagerly"},
      {.name = "backward-autocast",
       .meaning = "a compiled backward pass runs under its forward call's autocast",
       .stage = Stage::kAten,
       .fits = IsInBackward,
       .changes_graphs = false,
       .control = "forwards-autocast",
       .omission = "the backward passes under autocast, which were compiled without it"},
      {.name = "forwards-autocast", .fits = OnlyStandsIn, .changes_graphs = false},
      {.name = "control-flow-limits",
       .meaning = "torch.cond and while_loop do this in eager mode too",
       .fits = IsLimitOfControlFlow,
       .changes_graphs = false}};
  return rules;
}

bool Fits(const Rule& rule, const Trial& trial) {
  const Evidence& evidence = trial.judgement.findings.front();
  if (evidence.IsAboutCapture() || std::ranges::count(trial.settings.run.rules, rule.name) > 0)
    return false;
  // Both sides then go through Dynamo, so what it captures is not what differs.
  if (trial.settings.run.captures_reference && rule.changes_graphs) return false;
  return rule.fits == nullptr || rule.fits(evidence, trial);
}

}  // namespace

const Rule& RuleNamed(std::string_view name) {
  return *std::ranges::find(AllRules(), name, &Rule::name);
}

bool HasSeen(const Trial& trial, const std::string& precondition, int event) {
  const auto has_seen = [&](const protocol::ScriptReply& run) {
    const auto first = run.preconditions.find(precondition);
    return first != run.preconditions.end() && first->second <= event;
  };
  return has_seen(trial.eager) || has_seen(trial.compiled);
}

Rules RulesFor(const Trial& trial) {
  const Evidence& evidence = trial.judgement.findings.front();
  if (evidence.symptom == Symptom::kDies) {
    // On a GPU a failed check ends the process, which then reports no precondition.
    const Rule& check = RuleNamed("assert-rewritten");
    const bool may_be_check = trial.eager.uses_gpu && !trial.settings.run.captures_reference &&
                              std::ranges::count(trial.settings.run.rules, check.name) == 0;
    return may_be_check ? Rules{&check} : Rules();
  }
  Rules rules;
  for (const Rule& rule : AllRules()) {
    if (HasSeen(trial, rule.name, evidence.event) && Fits(rule, trial)) rules.push_back(&rule);
  }
  return rules;
}

TrialSettings WithBackend(TrialSettings settings, const char* backend) {
  settings.run.pipeline = protocol::Pipeline::Parse(backend);
  return settings;
}

TrialSettings WithSwitch(TrialSettings settings, const std::string& name) {
  if (std::ranges::count(settings.run.rules, name) == 0) settings.run.rules.push_back(name);
  return settings;
}

TrialSettings WithSwitches(TrialSettings settings, const Rules& rules) {
  for (const Rule* rule : rules) settings = WithSwitch(std::move(settings), rule->name);
  return settings;
}

TrialSettings WithoutDocumented(const Trial& trial) {
  // Preconditions are not asked for, since an edit can bring one about.
  TrialSettings settings = trial.settings;
  for (const Rule& rule : AllRules()) {
    if (Fits(rule, trial)) settings = WithSwitch(std::move(settings), rule.name);
  }
  return settings;
}

oracles::Explanation Documented(const Rule& rule, const Evidence& evidence) {
  const std::string what = evidence.path.empty() ? evidence.title : evidence.path + " differs";
  return {.reason = oracles::Reason::kDocumented,
          .rule = rule.reported_as.empty() ? rule.name : rule.reported_as,
          .detail = what + ": " + rule.meaning,
          .event = evidence.event};
}

}  // namespace branchsmith::triage
