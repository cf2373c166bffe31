// Decides whether a finding in a user's script is a known bug.
#pragma once

#include "harness/triage/findings/known.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::check {

// Tries the neutralisers on the trial's first finding, and notes the outcome in `finding`. Returns
// the bug whose neutraliser removes it, or null.
const triage::KnownBug* RecogniseByExperiment(triage::Finding& finding, const triage::Trial& trial,
                                              const triage::KnownList& known,
                                              triage::Trials& trials);

// For the bugs that have no neutraliser. A script can match a signature and still differ for
// another reason, so it is reduced first, unless it uses nothing that the bug's own script lacks.
const triage::KnownBug* RecogniseBySignature(triage::Finding finding,
                                             const reduce::Vocabulary& words,
                                             const triage::Trial& trial,
                                             const triage::KnownList& known,
                                             triage::Trials& trials);

}  // namespace branchsmith::check
