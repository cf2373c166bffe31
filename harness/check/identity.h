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

// It has what is known of the cause, so that another bug at the same place gets another id.
std::string IdOfDifference(const triage::Finding& finding, const Script& script);

// An id that is among `accepted` and stands for every difference of this kind at this place, as
// those of release 0.6.0 do. Empty if there is none.
std::string AcceptedIdOfPlace(const triage::Finding& finding, const Script& script,
                              const std::vector<std::string>& accepted);

// For capture that is worse than in the script's baseline.
std::string IdOfRegression(const triage::Finding& finding, const Script& script);

}  // namespace branchsmith::check
