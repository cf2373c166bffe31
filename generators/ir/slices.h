// The parts of a dense program that bear on one of its values.
#pragma once

#include <vector>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

std::vector<Id> BoundBy(const Statement& statement);
// Whether it may change a tensor that exists already.
bool MayWrite(const Statement& statement);

// Keeps what the results are computed from, and the writes to any of that.
void DropDead(Program& program);

// Each returns the program with only the statements on which that one thing can depend.
Program SliceForResult(Program program, Id result);
Program SliceForGradient(Program program, Id input);
Program SliceForWrites(Program program, Id input);

}  // namespace branchsmith::generators
