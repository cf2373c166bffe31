// The generator's entry point: a seed and an index in, a calibrated Python script out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generators/probe.h"

namespace branchsmith::generators {

struct Generated {
  std::string source;
  std::vector<std::string> constructs;  // names of the constructs present
  int branches = 0;                     // data-dependent conditions, each taken both ways
  int depth = 0;                        // deepest nesting of data-dependent branches
  std::vector<std::string> discarded;   // one reason per draft thrown away
};

// Program `index` of `seed`: depends on nothing but these and the probe's answers. Thread-safe.
// Throws std::runtime_error if the probe keeps failing.
Generated Generate(std::uint64_t seed, std::uint64_t index, const std::string& backend,
                   const Probe& probe);

}  // namespace branchsmith::generators
