// The generator's entry points. Each gives a program that runs eagerly, and depends on nothing but
// its arguments and the probe's answers. They throw std::runtime_error if no draft ever runs.
#pragma once

#include <string>
#include <vector>

#include "generators/build/policy.h"
#include "generators/build/probe.h"
#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

struct Generated {
  Program program;
  int probes = 0;
  int discarded = 0;                 // drafts that calibration could not repair
  std::vector<std::string> repairs;  // as in Calibration
};

Generated Generate(Rng rng, const Policy& policy, const Probe& probe);

// A mutation of `parent`, or with a `donor` a crossover of the two.
Generated Evolve(const Program& parent, const Program* donor, Rng rng, const Policy& policy,
                 const Probe& probe);

}  // namespace branchsmith::generators
