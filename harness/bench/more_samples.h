// Which further samples of a script would be of use.
#pragma once

#include <cstdint>

#include "harness/bench/comparison.h"

namespace branchsmith::bench {

enum class Need : std::uint8_t { kNothing, kWarmRuns, kColdRunsToo };

// To settle the times that are still inconclusive.
Need NeedToCompare(const Script& script, const Measurement& before, const Measurement& now,
                   Rules rules);
// A baseline gets no more samples later, so it may use up only a part of the threshold.
Need NeedToSave(const Script& script, const Rules& rules);

}  // namespace branchsmith::bench
