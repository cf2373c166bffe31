// The tree of frames, breaks and resume functions, and what is in no graph.
#pragma once

#include <string>

#include "harness/graphs/survey.h"
#include "harness/records.h"

namespace branchsmith::graphs {

Json ManifestOf(const Survey& survey, const Settings& settings);
// Without `has_all_guards`, as on a terminal, each frame's guards are only counted.
std::string ManifestText(const Survey& survey, bool has_all_guards = true);

}  // namespace branchsmith::graphs
