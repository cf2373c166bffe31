// Finds the first graph and node that compute something else than eager does.
#pragma once

#include <vector>

#include "harness/triage/trial.h"

namespace branchsmith::triage {

// For the trial's first finding. Finds none if the fault lies between the graphs, or shows only
// when a whole graph is compiled. In a large graph it may narrow the nodes down without getting to
// one.
pool::Divergence FindDivergence(const Trial& trial, const Rung& earliest, pool::Worker& worker);

}  // namespace branchsmith::triage
