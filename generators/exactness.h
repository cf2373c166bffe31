// Keeps every float32 result exact, so that the two sides of a comparison need no tolerance.
// Both functions expect a program that is sound in all other respects.
#pragma once

#include "generators/ir.h"

namespace branchsmith::generators {

// Holds for any data in kDataRange, any number of rows and any thresholds, so calibration may
// change those freely.
bool IsExact(const Program& program);

// Clamps or rounds operands wherever a result could outgrow float32. False if that is not enough.
[[nodiscard]] bool MakeExact(Program& program);

}  // namespace branchsmith::generators
