// Swarm selection: a program uses only a few constructs, so each appears often enough to meet the
// others, and no common one crowds the rest out of every program.
#pragma once

#include <vector>

#include "generators/build/construct.h"
#include "generators/build/policy.h"
#include "generators/rng.h"

namespace branchsmith::generators {

inline constexpr int kProgramsPerRewrite = 7;

struct Swarm {
  std::vector<const Construct*> constructs;
  // Each writes one statement of a dense program, with the entry of the catalogue whose turn it is.
  std::vector<const Construct*> due;
  bool needs_gradients = false;  // for one of those
  int statements = 0;
  int breaks = 0;
};

Swarm DrawSwarm(Rng& rng, const Policy& policy);
Swarm DrawDenseSwarm(Rng& rng, const Policy& policy);

// Whether the next program is to be a dense one.
bool DrawsDense(Rng& rng, const Policy& policy);

}  // namespace branchsmith::generators
