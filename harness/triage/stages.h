// At which stage of the pipeline a difference starts, and so whose bug it is.
#pragma once

#include <vector>

#include "harness/triage/trial.h"

namespace branchsmith::triage {

// Runs each earlier rung of the backend's own path, since a difference can come and go along it.
std::vector<Rung> Locate(Trials& trials, const Trial& trial);
// The earliest at which it shows, which is also the quickest.
const Rung& EarliestOf(const std::vector<Rung>& rungs);
inline const std::string& StageOf(const std::vector<Rung>& rungs) {
  return EarliestOf(rungs).stage;
}
// Whether it also shows without the backend, the pass or the splitter under test.
inline bool IsUpstream(const std::vector<Rung>& rungs) {
  return !rungs.empty() && &EarliestOf(rungs) != &rungs.back() && StageOf(rungs) != "split";
}

}  // namespace branchsmith::triage
