// Bounds the results of operators that work element by element.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// `inputs` have no choices, and `results` come with their centers.
void BoundPointwise(const Operation& call, Bounds inputs, Bounds& results);

}  // namespace branchsmith::oracles
