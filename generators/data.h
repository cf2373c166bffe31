// Draws the numbers that go into a program, all within kDataRange.
#pragma once

#include "generators/ir.h"
#include "generators/policy.h"
#include "generators/rng.h"

namespace branchsmith::generators {

Data DrawArgument(Rng& rng, const Policy& policy, const Type& type, int rows);

// Small and never zero, so that an attribute neither swamps nor erases the arguments.
Data DrawAttribute(Rng& rng, const Policy& policy, const Shape& shape);

// Gives every tensor argument new values, for `call.rows` rows.
void RedrawTensors(Rng& rng, const Policy& policy, const Program& program, Call& call);

// Moves some elements of the tensor arguments a little, so that the call likely keeps its path.
void NudgeTensors(Rng& rng, const Program& program, Call& call);

}  // namespace branchsmith::generators
