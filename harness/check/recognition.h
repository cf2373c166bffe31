// Decides whether a finding in a user's script is a known bug.
#pragma once

#include "harness/triage/findings/known.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::check {

// A script can match a known bug's signature and still differ for another reason, so it is reduced
// first, unless it uses nothing that the bug's own script lacks. Null if no bug is proved.
const triage::KnownBug* Recognise(triage::Finding finding, const reduce::Vocabulary& words,
                                  const triage::Trial& trial, const triage::KnownList& known,
                                  triage::Trials& trials);

}  // namespace branchsmith::check
