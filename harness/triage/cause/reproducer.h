// A finding as one Python file that needs only torch and the backend.
#pragma once

#include <string>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// Empty for a finding that no script can see. With `verify`, runs it, and says in `finding.remark`
// if it does not fail.
std::string MakeReproducer(Finding& finding, const Trial& trial, Trials& trials, bool verify);

// The comment with which each begins, and the seconds that one may take.
std::string ReproducersHeading(const oracles::Evidence& evidence, const pool::Worker& worker);
double ReproducersTimeout(const Trial& trial);

}  // namespace branchsmith::triage
