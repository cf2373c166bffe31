// What a compiled run has reached, as numbers for libFuzzer.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/protocol/messages.h"

namespace branchsmith::fuzz {

using Features = std::vector<std::uint32_t>;

// The lines that it reported, and the kinds of frame, break and failed guard. Sorted and distinct.
Features FeaturesOf(const protocol::CompareReply& compiled, const protocol::LowerReply& lowered);

}  // namespace branchsmith::fuzz
