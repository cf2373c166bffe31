// Reduces a script that differs, by running what the passes make of it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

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
  // The files as the original script left them. They are restored once more on destruction.
  std::unique_ptr<KeptFiles> files;
};

struct ReductionGoal {
  // The settings of a trial that differs. `run.fresh` is false only for a generated program.
  TrialSettings settings;
  std::string backend;  // to preload, if `settings.run.fresh`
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

// Bisects for the last index below `count` at which `holds` is true, or -1: once a reduction step
// has lost the bug, so have all later ones. The last call of `holds` is for the index returned.
int LastThatHolds(int count, const std::function<bool(int)>& holds);

}  // namespace branchsmith::triage
