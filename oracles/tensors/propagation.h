// From the bounds of an operator's operands to those of its results.
#pragma once

#include <cstdint>

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// False if the results are certainly the real ones, given operands without any width.
bool MayOpenBounds(const Operation& call);

// One bound for each of the call's results. `seed` serves operators that have no rule, which are
// sampled. Throws Unfollowable.
Bounds Propagate(const Operation& call, std::uint64_t& seed);

}  // namespace branchsmith::oracles
