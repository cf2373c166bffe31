// Variants of a call that each change one thing which a guard has to notice.
#pragma once

#include <string>
#include <vector>

#include "harness/explore/explorer.h"

namespace branchsmith::explore {

// Size, stride, dtype, requires_grad, aliasing, scalar values, and last of all train or eval,
// which outlasts the call. Some may not be valid inputs.
std::vector<std::string> OneThingChanged(const std::vector<Input>& inputs);

}  // namespace branchsmith::explore
