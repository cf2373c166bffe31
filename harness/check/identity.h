// The ids of a checked script's findings, which do not depend on the working folder.
#pragma once

#include <string>
#include <vector>

#include "harness/scripts.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::check {

// The script's path within its project, which is the same in every spelling and in every checkout.
// A script that is in no project has its absolute path.
std::string PathInProject(const Script& script);

// The id that release 0.6.0 gave the difference if that is among `accepted`, or else today's.
std::string IdOfDifference(const triage::Finding& finding, const Script& script,
                           const std::vector<std::string>& accepted);

// For capture that is worse than in the script's baseline.
std::string IdOfRegression(const triage::Finding& finding, const Script& script);

}  // namespace branchsmith::check
