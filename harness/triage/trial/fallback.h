// Whether a backend has really run the graphs that it was given.
#pragma once

#include "generators/operators/supported_operators.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// Many backends rewrite a graph and leave its kernels to eager or Inductor, which is no fallback.
// One has kernels of its own if its contract says so, or if it runs some simple graph without
// those. The first call for a backend decides, with graphs that keep within `support` if they can.
bool HasOwnKernels(const protocol::Pipeline& tested, pool::Worker& worker,
                   const generators::Support& support = {});

// Forgets who ran the trial's graphs unless the backend has kernels of its own.
void KeepRealFallbacks(Trial& trial, pool::Worker& worker);

}  // namespace branchsmith::triage
