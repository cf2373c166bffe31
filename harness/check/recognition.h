// Whether a finding in a brought script is a known bug.
#pragma once

#include <string>

#include "harness/triage/findings/known.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::check {

// A script may have what a known bug needs and still differ for another reason. It is reduced to
// settle that, unless it has no feature or operator that the bug's own script lacks. Null if it is
// none, or if that could not be settled.
const triage::KnownBug* Recognise(triage::Finding finding, const reduce::Vocabulary& words,
                                  const triage::Trial& trial, const triage::KnownList& known,
                                  triage::Trials& trials);

}  // namespace branchsmith::check
