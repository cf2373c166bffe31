// Takes out of a program whatever a known bug needs, to see whether it has another.
#pragma once

#include <set>
#include <string>

#include "generators/ir/ir.h"

namespace branchsmith::generators {

// Every statement, change and context goes that has one of these identifiers or operators, itself
// or in a definition that it uses.
Program Without(Program program, const std::set<std::string>& words);

}  // namespace branchsmith::generators
