// Checks one of the user's scripts, from its first run to its findings' reproducers.
#pragma once

#include <string>
#include <vector>

#include "harness/pool/worker.h"
#include "harness/scripts.h"
#include "harness/triage/findings/known.h"

namespace branchsmith::check {

struct CheckSettings {
  std::vector<std::string> arguments;
  protocol::Pipeline pipeline;
  double timeout = 0;
  int ranks = 0;  // these two as in protocol::ScriptRun
  int max_calls = 0;
  bool explores = false;
  bool goes_past_findings = false;  // and not only past those that are accepted
  bool profiles = false;            // fill in Case::functions
  bool is_corpus = false;  // its findings are expected, so they are neither recognised nor traced
  bool blames = false;
  fs::path out;
  const triage::KnownList& known;
};

protocol::ScriptRun RunOf(const Script& script, const CheckSettings& settings);
triage::Case Check(const Script& script, const CheckSettings& settings, pool::Worker& worker);

}  // namespace branchsmith::check
