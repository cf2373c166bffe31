// Puts a difference between two snapshots into words, and into Python that shows it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "oracles/evidence.h"
#include "oracles/trace/snapshot.h"
#include "oracles/trace/structure.h"

namespace branchsmith::oracles {

// The first values of a tensor, such as "[1, 2, ...]".
using ShowValues = std::function<std::string(const TensorInfo&)>;

// A short, Python-like rendering of a node and its children.
std::string Render(const Snapshot& snapshot, int node, const ShowValues& show);

// When the two snapshots of a difference were taken.
enum class Moment : std::uint8_t { kBefore, kAfter, kAtEnd };

// Fills in the oracle (`outputs` for results and gradients, otherwise `effects`), title, path, both
// sides and the probe. `start` is the snapshot before the call.
Evidence Describe(const Difference& difference, const Snapshot& eager, const Snapshot& compiled,
                  const Snapshot& start, const ShowValues& show, Moment moment = Moment::kAfter);

}  // namespace branchsmith::oracles
