// What the extension tells the driver about one phase of compilation.
#pragma once

#include <string>

#include "oracles/fields.h"

namespace branchsmith::timer {

struct PhaseCost {
  std::string phase;  // "capture", "aten" or "backend"
  double seconds = 0;
  double instructions = 0;
  BRANCHSMITH_FIELDS(phase, seconds, instructions)
};

}  // namespace branchsmith::timer
