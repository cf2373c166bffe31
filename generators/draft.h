// A random program, before any run has calibrated it.
#pragma once

#include <optional>

#include "generators/ir.h"
#include "generators/policy.h"
#include "generators/rng.h"

namespace branchsmith::generators {

// Keeps every invariant of Program. Empty in the rare case that it cannot be made exact.
std::optional<Program> Draft(Rng& rng, const Policy& policy);

}  // namespace branchsmith::generators
