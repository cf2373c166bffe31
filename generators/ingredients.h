// What a program is made of, in words that stay the same from one program to the next. Those of a
// reduced program name its bug.
#pragma once

#include <set>
#include <string>

#include "generators/ir.h"

namespace branchsmith::generators {

using Words = std::set<std::string>;

// Its constructs and contexts, but for graph breaks and tensor operations, which any program has.
Words PythonIngredients(const Program& program);
// The operators of its last statement that has any.
Words LastOperators(const Program& program);

// With every statement, change and context that has one of these words taken out.
Program Without(Program program, const Words& words);
// Both kinds, for all of the program.
Words AllIngredients(const Program& program);

}  // namespace branchsmith::generators
