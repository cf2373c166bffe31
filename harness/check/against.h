// Says what changes for a script from one interpreter to another, as when torch is upgraded.
#pragma once

#include "harness/check/check.h"

namespace branchsmith::check {

// The case of `current`, with each finding's change, the findings that only `other` has, and a
// difference between the two in eager mode.
triage::Case CheckAgainst(const Script& script, const CheckSettings& settings,
                          pool::Worker& current, pool::Worker& other);

}  // namespace branchsmith::check
