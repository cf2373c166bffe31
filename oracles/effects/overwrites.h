// Part of the `effects` oracle: a later call must leave earlier results as eager leaves them.
#pragma once

#include <optional>
#include <vector>

#include "oracles/trace/event.h"
#include "oracles/evidence.h"

namespace branchsmith::oracles {

// Judges only results that are still alive on both sides.
std::optional<Evidence> FindOverwrite(const std::vector<EarlierResult>& eager,
                                      const std::vector<EarlierResult>& compiled);

}  // namespace branchsmith::oracles
