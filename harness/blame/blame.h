// From a difference to its line, the component at fault, and a workaround that has been tried.
#pragma once

#include "harness/triage/trial/trial.h"

namespace branchsmith::blame {

// Fills in the finding's blame. `confirmed` shows it, and the files that it names go to `folder`.
void Explain(triage::Finding& finding, const triage::Trial& confirmed, const fs::path& folder,
             triage::Trials& trials);

}  // namespace branchsmith::blame
