// Makes a program as small as it can be while something stays true of it.
#pragma once

#include <functional>

#include "generators/ir.h"

namespace branchsmith::generators {

// `holds` is asked about each smaller program, which need not run. It is true of the result.
Program Shrink(Program program, const std::function<bool(const Program&)>& holds);

}  // namespace branchsmith::generators
