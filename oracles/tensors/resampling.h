// What interpolation and grid sampling may get wrong, beyond the rounding of a weighted sum.
#pragma once

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// Whether it is an upsampling, or the gradient of one, that mixes neighbours.
bool Interpolates(const Operation& call);

// The weights come from coordinates, which are rounded too. That lets in a little of each
// neighbour, however small its own weight is.
Bounds WithRoundedCoordinates(const Operation& call, Bounds inputs);

// Widens the result of a resampling by what its weights may do. It leaves other operators alone.
void CoverResampling(const Operation& call, const Bounds& inputs, Bound& result);

}  // namespace branchsmith::oracles
