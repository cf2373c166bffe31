// Whether a backend has really run the graphs that it was given.
#pragma once

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// Many backends rewrite a graph and leave its kernels to eager or Inductor, which is no fallback.
// One has kernels of its own if its contract says so, or if it runs some simple graph without
// those.
bool HasOwnKernels(const protocol::Pipeline& tested, pool::Worker& worker);

// Forgets who ran the trial's graphs unless the backend has kernels of its own.
void KeepRealFallbacks(Trial& trial, pool::Worker& worker);

}  // namespace branchsmith::triage
