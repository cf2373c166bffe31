// The `guards` oracle: compiled code is reused when it must not be, or not reused when it can be.
#pragma once

#include <optional>
#include <vector>

#include "oracles/evidence.h"
#include "oracles/trace/capture.h"

namespace branchsmith::oracles {

inline constexpr const char* kGuards = "guards";

// A guard is too strict: a call with identical arguments and reachable state recompiles.
std::optional<Evidence> FindNeedlessRecompile(const std::vector<Frame>& frames);

// Whether `event` could have run code compiled for an earlier one. If not, no guard is to blame.
bool MayHaveReusedCode(const std::vector<Frame>& frames, int event);

// A guard is too weak: restates a difference that a cold compile of the same call does not show.
Evidence AsStaleCode(Evidence difference, const std::vector<Frame>& frames);

}  // namespace branchsmith::oracles
