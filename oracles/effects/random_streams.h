// Part of the `effects` oracle: a call leaves the global random generators as eager leaves them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/evidence.h"

namespace branchsmith::oracles {

inline constexpr const char* kStreamPath = "the random state";

// Takes Event::streams. Dynamo models Python's generator exactly. A backend other than `eager` is
// free in how it draws from torch's.
std::optional<Evidence> FindStrayStream(const std::vector<std::string>& eager,
                                        const std::vector<std::string>& compiled,
                                        const std::string& backend);

}  // namespace branchsmith::oracles
