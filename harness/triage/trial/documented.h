// The differences that PyTorch intends. A rule has a precondition, which a run reports having seen,
// and a switch that takes the difference away. harness/worker/runtime/rules.py knows both by name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

struct Rule {
  std::string name;  // of its precondition and of its switch
  std::string meaning;
  std::string reported_as;  // if not by its name
  Stage stage = Stage::kCapture;
  // Whether it can cause a difference of this kind. Null if it can cause any.
  bool (*fits)(const oracles::Evidence&, const Trial&) = nullptr;
  // With the switch on, the backend does not run what it runs for the user.
  bool changes_graphs = true;
  // Backends may rightly differ in what such a call leaves behind.
  bool leaves_state_open = false;
  // For a switch that can cure a fault too, as by recompiling: one that undoes the cause instead.
  std::string control;
  std::string omission;  // what is not compared with the switch on
};
using Rules = std::vector<const Rule*>;

const Rule& RuleNamed(std::string_view name);

// Whether either side of the trial has seen the precondition by the end of that event.
bool HasSeen(const Trial& trial, const std::string& precondition, int event);

// The rules that could be behind the trial's first finding, and are not switched on yet.
Rules RulesFor(const Trial& trial);

TrialSettings WithBackend(TrialSettings settings, const char* backend);
TrialSettings WithSwitch(TrialSettings settings, const std::string& name);
TrialSettings WithSwitches(TrialSettings settings, const Rules& rules);

// The trial's settings, with every documented difference switched off that could look like its own.
TrialSettings WithoutDocumented(const Trial& trial);

oracles::Explanation Documented(const Rule& rule, const oracles::Evidence& evidence);

}  // namespace branchsmith::triage
