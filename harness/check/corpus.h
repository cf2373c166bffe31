// The regression scripts, held to what the known lists expect of each on this torch.
#pragma once

#include <string>
#include <vector>

#include "harness/scripts.h"
#include "harness/triage/findings/known.h"

namespace branchsmith::check {

// The scripts that `bench` measures by default, which are no part of `check --corpus`.
fs::path SuiteFolder();

// The shipped scripts, and those of the project's own list. With `names`, only those that are
// called so or lie there. Throws Error for a name that none has.
std::vector<Script> CorpusScripts(const triage::KnownList& known,
                                  const std::vector<std::string>& names);

// Marks the findings that are expected of the script as passing. Returns its bug if that is gone.
const triage::KnownBug* JudgeCorpusCase(triage::Case& checked, const Script& script,
                                        const triage::KnownList& known, const pool::Facts& versions,
                                        const std::string& backend);

// Whether it is a shipped script that fails eagerly on a torch which is not listed for its bug.
bool NeedsAnotherTorch(const triage::Case& checked, const Script& script,
                       const triage::KnownList& known, const std::string& torch);

}  // namespace branchsmith::check
