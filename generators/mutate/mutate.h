// New drafts from old programs.
#pragma once

#include "generators/build/policy.h"
#include "generators/build/probe.h"
#include "generators/ir/ir.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// The parent with a few statements inserted, removed, replaced, enclosed in a new block or given
// other operands, and perhaps another call. With a donor, some of its statements are spliced in and
// joined to the parent's values. What the policy does not allow is left out. A dense parent needs
// the probe.
Program Mutate(const Program& parent, const Program* donor, Rng& rng, const Policy& policy,
               const Probe* probe = nullptr);

// Whether the program uses only what the policy allows, and something from its focus.
bool Obeys(const Program& program, const Policy& policy);

}  // namespace branchsmith::generators
