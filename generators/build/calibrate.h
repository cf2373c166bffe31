// Runs a draft eagerly until it is a program: it runs to its end, and its calls take every
// condition both ways.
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

// Takes out what fails, moves thresholds between the values seen, adds calls where a condition has
// seen too few, and at last folds the conditions that still go one way.
Calibration Calibrate(Program& program, const Probe& probe, Rng& rng, const Policy& policy);

}  // namespace branchsmith::generators
