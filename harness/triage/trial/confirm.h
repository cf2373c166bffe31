// From a difference seen once to a finding: repeated in a fresh process, not one that PyTorch
// intends, and put down to a guard where a cold compile agrees.
#pragma once

#include <vector>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

struct Confirmation {
  // The trial that stands. Its findings are confirmed; if it has none, it says why.
  Trial trial;
  // Those findings as they are to be shown.
  std::vector<oracles::Evidence> shown;
};

Confirmation Confirm(Trials& trials, Trial trial);

// The event to run eagerly so that this does not show. A backward pass is eager if its call is.
inline int CallOf(const oracles::Evidence& evidence) {
  return evidence.event - (evidence.site.IsCall() ? 0 : 1);
}

// The settings under which no documented difference of this kind shows.
TrialSettings WithoutDocumented(TrialSettings settings, const oracles::Evidence& evidence);

}  // namespace branchsmith::triage
