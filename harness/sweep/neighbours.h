// Some backends leave a graph of one node to eager, so an operator is also tried with a second.
// That neighbour must be one that the backend gets right, or it would take the blame. Thread-safe.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "harness/fuzz/runner.h"

namespace branchsmith::sweep {

class Neighbours {
 public:
  explicit Neighbours(const fuzz::FuzzSettings& settings) : settings_(settings) {}

  // An expression of `$x`. Empty if the backend runs none of ours correctly in that dtype.
  std::string For(const std::string& dtype, pool::Worker& worker);
  // Whether the backend runs some graph of two nodes, and not that of the first alone.
  bool AreNeeded(pool::Worker& worker);

 private:
  bool Runs(const std::string& neighbour, const std::string& dtype, int times,
            pool::Worker& worker);

  const fuzz::FuzzSettings& settings_;
  std::recursive_mutex mutex_;
  std::map<std::string, std::string> by_dtype_;
  std::optional<bool> are_needed_;
};

}  // namespace branchsmith::sweep
