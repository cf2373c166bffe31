// A notebook may await outside a function, and the script that it is reduced to may not.
#pragma once

#include <string>

#include "harness/reduce/syntax.h"

namespace branchsmith::reduce {

// The script with its statements in a coroutine that asyncio runs. Empty if it needs none.
std::string InEventLoop(const Syntax& script);

}  // namespace branchsmith::reduce
