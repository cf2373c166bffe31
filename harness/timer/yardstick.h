// A fixed piece of work that a busy machine slows down about as much as it does Python.
#pragma once

namespace branchsmith::timer {

// Compile times are compared only if this name matches, so changing the work needs a new number.
inline constexpr const char* kYardstickName = "1, built by " __VERSION__;

void RunYardstick();

}  // namespace branchsmith::timer
