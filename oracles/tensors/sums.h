// Bounds the results of operators that add up many terms, in an order that every implementation
// chooses for itself. In each function `inputs` have no choices, and `results` come with centers.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

void BoundSum(const Operation& call, const Bounds& inputs, Bounds& results);
void BoundProduct(const Operation& call, Bounds inputs, Bounds& results);
// Widens the result of a Fourier transform, and leaves other operators alone.
void CoverFourierTransform(const Operation& call, Bound& result);

}  // namespace branchsmith::oracles
