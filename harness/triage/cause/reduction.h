// Reduces a script that differs, by running what the passes make of it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/reduce/search.h"
#include "harness/triage/cause/kept_files.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

struct Reduction {
  struct Step {
    std::string source;
    oracles::Evidence evidence;
    std::vector<oracles::Frame> frames;
  };
  std::vector<Step> steps;  // each simpler than the one before; empty if not even the first differs
  bool is_complete = false;
  // As the original left them. They are put back once more when this goes.
  std::unique_ptr<KeptFiles> files;
};

struct ReductionGoal {
  // Those of a trial that differs. Unless they are `fresh`, the script is a generated one.
  TrialSettings settings;
  std::string backend;  // that the difference shows with, if they are
  std::function<bool(const oracles::Evidence&)> is_same_failure;
  double seconds = 0;
  // Otherwise a script that writes files, starts commands or uses the network is not reduced.
  bool may_act = false;
  // Each step is confirmed before it is kept, so that none slips into something harmless.
  bool confirms_steps = false;
  std::function<void(const std::string& source)> on_step = [](const std::string&) {};
};

inline auto HasSymptomOf(const oracles::Evidence& seen) {
  return [symptom = SymptomOf(seen)](const oracles::Evidence& other) {
    return SymptomOf(other) == symptom;
  };
}

Reduction Reduce(const std::string& source, const ReductionGoal& goal, Trials& trials);

// The last index below `count` for which `holds` is true, or -1. A step may have slipped from a bug
// into something harmless, and then so have all after it. Asks last about the one that it returns.
int LastThatHolds(int count, const std::function<bool(int)>& holds);

}  // namespace branchsmith::triage
