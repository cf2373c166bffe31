// What a random operator could have given, if the backend draws other numbers than eager.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// Whether the operator only takes the shape of its operands, as `bernoulli_` and `rand_like` do.
bool IgnoresOperands(const Operation& call);

// One bound for each result. `draw` is the number that History::draw gives to this call.
Bounds BoundDraw(const Operation& call, int draw);

}  // namespace branchsmith::oracles
