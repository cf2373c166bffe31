// The tree of frames, breaks and resume functions, and what is in no graph.
#pragma once

#include <string>

#include "harness/graphs/survey.h"
#include "harness/records.h"

namespace branchsmith::graphs {

Json ManifestOf(const Survey& survey, const Settings& settings);
// A reader at a terminal is spared the guards that every frame has.
std::string ManifestText(const Survey& survey, bool has_all_guards = true);

}  // namespace branchsmith::graphs
