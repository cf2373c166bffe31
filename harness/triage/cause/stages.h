// At which stage of the pipeline a difference starts, and so whose bug it is.
#pragma once

#include <vector>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// Runs the pipeline up to each of its stages in turn, since a difference can come and go along it.
std::vector<StageRun> Locate(Trials& trials, const Trial& trial);
// The earliest stage from which on the difference shows, which is also the quickest to run.
const StageRun& EarliestOf(const std::vector<StageRun>& stages);
// The trial with the pipeline cut off at that stage, if its first finding then stays the same.
Trial AtEarliestStage(Trials& trials, const Trial& trial, const std::vector<StageRun>& stages);
inline Stage StageOf(const std::vector<StageRun>& stages) { return EarliestOf(stages).stage; }
// Whether it also shows without the backend, the pass or the splitter under test.
inline bool IsUpstream(const std::vector<StageRun>& stages) {
  return !stages.empty() && &EarliestOf(stages) != &stages.back() &&
         StageOf(stages) != protocol::Stage::kSplit;
}

}  // namespace branchsmith::triage
