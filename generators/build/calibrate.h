// Runs a draft (a program as first written) eagerly and adjusts it, until it raises no error and
// every data-dependent condition is true in some calls and false in others.
#pragma once

#include <string>
#include <vector>

#include "generators/build/policy.h"
#include "generators/build/probe.h"
#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

struct Calibration {
  bool succeeded = false;
  int probes = 0;
  // For each eager error, the construct that was taken out and the error.
  std::vector<std::string> repairs;
};

// Removes what fails, and moves each threshold between the values seen: sums of 3 and 9 give
// `x.sum() > 6`. Adds calls if there are too few values, and as a last resort inlines one arm.
Calibration Calibrate(Program& program, const Probe& probe, Rng& rng, const Policy& policy);

}  // namespace branchsmith::generators
