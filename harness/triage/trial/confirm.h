// Turns a difference seen once into a finding: it must repeat in a fresh process and not be one
// that PyTorch documents. If compiling that call afresh removes it, a guard is blamed.
#pragma once

#include <vector>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

struct Confirmation {
  // The last trial. Its findings are confirmed; if it has none, it says why.
  Trial trial;
  // Those findings as they are to be shown.
  std::vector<oracles::Evidence> shown;
};

Confirmation Confirm(Trials& trials, Trial trial);

// The event to run eagerly so that this does not show. A backward pass is eager if its call is.
inline int CallOf(const oracles::Evidence& evidence) {
  return evidence.event - (evidence.site.IsCall() ? 0 : 1);
}

// Gives the finding its rate, and says what it was compared with if not with plain eager mode.
void NoteConfirmation(Finding& finding, const Trial& confirmed);

}  // namespace branchsmith::triage
