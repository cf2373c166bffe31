// Bounds the result of a softmax or of its logarithm.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// `input` has no choices, and `result` comes with its center.
void BoundSoftmax(const Operation& call, const Bound& input, Bound& result);

}  // namespace branchsmith::oracles
