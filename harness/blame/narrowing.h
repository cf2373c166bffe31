// Finds the few operations of a graph that a difference needs.
#pragma once

#include <functional>
#include <set>

namespace branchsmith::blame {

using Shows = std::function<bool(const std::set<int>&)>;

struct Narrowed {
  std::set<int> all;     // it shows with these
  std::set<int> needed;  // those of them without which it was seen to go; never empty
};

// It must show with `all`. Stops once `most_needed` are known.
Narrowed Narrow(const std::set<int>& all, const Shows& shows, std::size_t most_needed);

}  // namespace branchsmith::blame
