// New drafts from old dense programs.
#pragma once

#include "generators/build/policy.h"
#include "generators/build/probe.h"

namespace branchsmith::generators {

// A stretch of the parent's statements, and of the donor's, with another dtype, size or layout, and
// with new statements around it. What has reached a rare lowering is so tried on its other paths.
Program MutateDense(const Program& parent, const Program* donor, Rng& rng, const Policy& policy,
                    const Probe& probe);

}  // namespace branchsmith::generators
