// A wrong value may show only through what it leads to, such as the other arm of a branch. Returned
// as it is, it shows in the same way whatever became of it.
#pragma once

#include <string>
#include <vector>

#include "harness/reduce/syntax.h"

namespace branchsmith::reduce {

// For each call and operator in a function, in the order of computing, the script that returns it.
std::vector<std::string> EarlyReturns(const Syntax& syntax);

}  // namespace branchsmith::reduce
