// The experiments by which a difference is put down to documented rules, or is not.
#pragma once

#include <optional>

#include "harness/triage/trial/documented.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

struct Attribution {
  Rules rules;  // that explain the difference; none if `rest` shows another one in its place
  Trial rest;   // with their switches on
};

// For a trial whose first finding has been repeated. Empty if the finding stands as it is.
std::optional<Attribution> Attribute(Trials& trials, const Trial& trial);

// Objects hash by their address, so each process has its own order for a set of them. Gives a trial
// in which both sides have one order, if this one may have been upset by that.
std::optional<Attribution> WithOneSetOrder(Trials& trials, const Trial& trial);

}  // namespace branchsmith::triage
