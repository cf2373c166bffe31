// What a reproducer needs of the machine that it runs on.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// The number of threads that Inductor's kernels were built for; 0 if none were.
int ThreadsOf(const Trial& trial, const pool::Worker& worker);

// Such as "avx512", or empty if the difference is also there in scalar code. `shows` runs the
// reproducer with the patches that it is given.
std::string NeededVectorIsa(const Trial& trial, const pool::Worker& worker,
                            const std::function<bool(const protocol::Patches&)>& shows,
                            std::optional<bool> needs_vectors);

}  // namespace branchsmith::triage
