// The facts about where a tensor's elements lie that a program can depend on.
#pragma once

#include <utility>
#include <vector>

#include "oracles/trace/snapshot.h"

namespace branchsmith::oracles {

// For tensors of one shape. A dimension of size one addresses nothing, so its stride is free. A
// slice with gaps may come back packed, as long as its dimensions keep their order.
bool SameLayout(const TensorInfo& eager, const TensorInfo& compiled);

// Whether writing through one changes the other.
bool ShareElements(const TensorInfo& a, const TensorInfo& b);

// One tensor as each side has it.
using TensorPair = std::pair<const TensorInfo*, const TensorInfo*>;

// Indices of two tensors that share elements on one side only; at most one entry per tensor.
std::vector<std::pair<int, int>> FindSharingDifferences(const std::vector<TensorPair>& tensors);

}  // namespace branchsmith::oracles
