// Decides whether a finding in a user's script is a known bug.
#pragma once

#include "harness/triage/cause/neutralising.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::check {

struct Experiment {
  const triage::KnownBug* bug = nullptr;  // whose neutraliser removes the difference
  triage::Bugs tried;
};

Experiment RecogniseByExperiment(const triage::Finding& finding, const triage::Trial& trial,
                                 const triage::KnownList& known, triage::Trials& trials);

// For the bugs that have no neutraliser. A script can match a signature and still differ for
// another reason, so it is reduced first, unless it uses nothing that the bug's own script lacks.
const triage::KnownBug* RecogniseBySignature(triage::Finding finding,
                                             const reduce::Vocabulary& words,
                                             const triage::Trial& trial,
                                             const triage::KnownList& known,
                                             triage::Trials& trials);

}  // namespace branchsmith::check
