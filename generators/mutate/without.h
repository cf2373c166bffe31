// Removes what triggers a known bug from a program, to see whether that bug hides another.
#pragma once

#include <set>
#include <string>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

// Removes every statement, change and context that mentions one of these identifiers or operators,
// directly or through a definition that it uses.
Program Without(Program program, const std::set<std::string>& words);

}  // namespace branchsmith::generators
