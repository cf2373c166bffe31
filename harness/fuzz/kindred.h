// Tells a fault that several operators share, by putting one in the place of another.
#pragma once

#include <functional>
#include <string>

#include "harness/reduce/syntax.h"

namespace branchsmith::fuzz {

inline constexpr const char* kArithmetic = "an arithmetic operator";

// kArithmetic, or a name such as "an operator like var", if `shows` holds for the program with
// another operator of that kind in the place of `name`. Otherwise empty.
std::string KindAtFault(const std::string& name, const reduce::Syntax& program,
                        const std::function<bool(const std::string&)>& shows);

}  // namespace branchsmith::fuzz
