// Finds the first graph, submodule and node that compute something else than eager does.
#pragma once

#include <vector>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

inline constexpr double kNarrowingSeconds = 30;

// Of the graphs that the trial split, the first submodule to differ from eager on its real inputs.
protocol::Submodule FindSubmodule(const Trial& trial, const std::vector<StageRun>& stages,
                                  pool::Worker& worker);

// `run` is that of the trial that gave `evidence`. Finds none if the fault lies between the
// graphs, or shows only when a whole graph is compiled. In a large graph it may narrow the nodes
// down without getting to one: no round of compilations begins after `seconds`.
protocol::Divergence FindDivergence(protocol::ScriptRun run, const oracles::Evidence& evidence,
                                    const StageRun& earliest, pool::Worker& worker,
                                    double seconds = kNarrowingSeconds);

}  // namespace branchsmith::triage
