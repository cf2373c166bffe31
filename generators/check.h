// The one judge of whether a program keeps the invariants written on its type.
#pragma once

#include <string>

#include "generators/ir.h"

namespace branchsmith::generators {

// Describes the first broken invariant, or is empty. Safe on any value of the type.
std::string FirstViolation(const Program& program);

}  // namespace branchsmith::generators
