#include "harness/triage/trial/documented.h"

#include <algorithm>
#include <map>

namespace branchsmith::triage {

std::vector<std::string> RulesFor(const oracles::Evidence& evidence) {
  if (evidence.IsAboutCapture()) return {};
  std::vector<std::string> rules = {"is-compiling",    "late-hook",          "lru-cache",
                                    "object-lifetime", "aliased-parameters", "set-order",
                                    "numpy-random",    "opted-in",           "assert-rewritten"};
  if (evidence.site.IsBackward()) rules.emplace_back("backward-autocast");
  // With torch's own control flow the eager side shares Dynamo's bugs, so it excuses only errors,
  // and a result that requires a gradient because something in the other arm does.
  const bool is_about_tracking = evidence.symptom == oracles::Symptom::kRequiresGrad;
  if (evidence.IsError() || is_about_tracking) rules.emplace_back("control-flow-limits");
  return rules;
}

std::string UnguardedByDesign(const oracles::Evidence& stale) {
  const auto is_all = [&](const char* what) {
    return !stale.changes.empty() &&
           std::ranges::all_of(stale.changes, [&](const std::string& change) {
             return change.find(what) != std::string::npos;
           });
  };
  return is_all("defaults__")            ? "rebound-defaults"
         : is_all("global module hooks") ? "late-hook"
                                         : "";
}

oracles::Explanation Documented(const std::string& rule, const oracles::Evidence& evidence) {
  static const std::map<std::string, std::string> meanings = {
      {"aliased-parameters", "compiled code does not check whether two Parameters are one object"},
      {"assert-rewritten", "Dynamo turns an assert on a tensor into a check in the graph"},
      {"backward-autocast", "a compiled backward pass runs under its forward call's autocast"},
      {"control-flow-limits", "torch.cond and while_loop do this in eager mode too"},
      {"is-compiling", "the code asks is_compiling()"},
      {"late-hook", "compiled code does not notice module hooks that change after compiling"},
      {"lru-cache", "Dynamo ignores lru_cache and traces the function each time"},
      {"numpy-random", "Dynamo draws numpy.random's numbers from torch's generator"},
      {"object-lifetime", "compiled code promises nothing about when an object dies"},
      {"opted-in", "the script allows Dynamo to run a function once, later or not at all"},
      {"rebound-defaults", "compiled code does not notice a function's rebound __defaults__"},
      {"set-order", "a set has no promised order"}};
  const std::string what = evidence.path.empty() ? evidence.title : evidence.path + " differs";
  return {.reason = oracles::Reason::kDocumented,
          .rule = rule,
          .detail = what + ": " + meanings.at(rule),
          .event = evidence.event};
}

}  // namespace branchsmith::triage
