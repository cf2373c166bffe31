// What the parts of a program that is not dense are like, so that a Variety can tell how often they
// have been tried. Dynamo's bugs lie in one spelling of one feature, in one situation.
#pragma once

#include <vector>

#include "generators/build/variety.h"

namespace branchsmith::generators {

// One for each statement, definition, initial value and change between calls. Its form is its text
// without names and literals. Its details are that form in a situation, such as within a certain
// statement, on a global, after a certain write, or after a graph break.
std::vector<Traits> PythonTraitsOf(const Program& program);

}  // namespace branchsmith::generators
