// The literals of a program.
#pragma once

#include <string>

#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// A Python expression for a tensor of the variable's type and flavour. The values are small
// multiples of one half, so that sums and products are exact in most dtypes.
std::string TensorLiteral(Rng& rng, const Variable& variable, int rows);

// As Python would print it.
std::string FloatLiteral(double value);

}  // namespace branchsmith::generators
