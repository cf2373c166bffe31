// The folder that `graphs` writes.
#pragma once

#include "harness/graphs/survey.h"

namespace branchsmith::graphs {

// Replaces what an earlier run wrote there, and runs each graph's file to fill in its `trouble`.
// Throws Error rather than overwrite a file that is not ours.
void WriteFolder(Survey& survey, const Settings& settings, const fs::path& out,
                 pool::Worker& worker);

}  // namespace branchsmith::graphs
