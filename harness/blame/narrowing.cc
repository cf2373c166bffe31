#include "harness/blame/narrowing.h"

#include <algorithm>
#include <vector>

namespace branchsmith::blame {
namespace {

// The least count in (low, high] that is enough, given that `high` is.
int LeastEnough(int low, int high, const std::function<bool(int)>& is_enough) {
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (is_enough(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

Narrowed Narrow(const std::set<int>& all, const Shows& shows, std::size_t most_needed) {
  std::vector<int> rest(all.begin(), all.end());
  Narrowed narrowed;
  const auto with_first = [&](int count) {
    std::set<int> kept = narrowed.needed;
    kept.insert(rest.begin(), rest.begin() + count);
    return kept;
  };
  const auto is_enough = [&](int count) { return shows(with_first(count)); };
  const auto keep_last_of = [&](int count) {
    narrowed.needed.insert(rest[count - 1]);
    rest.resize(count - 1);
  };
  keep_last_of(LeastEnough(0, static_cast<int>(rest.size()), is_enough));
  // Whatever else it needs most often comes just before, and small graphs compile soonest.
  std::ranges::reverse(rest);
  while (!rest.empty() && narrowed.needed.size() < most_needed) {
    int low = -1;
    int high = 0;
    while (high < std::ssize(rest) && !is_enough(high)) {
      low = high;
      high = std::min(4 * high + 1, static_cast<int>(rest.size()));
    }
    if (high == 0) {
      rest.clear();
    } else {
      keep_last_of(LeastEnough(low, high, is_enough));
    }
  }
  narrowed.all = with_first(static_cast<int>(rest.size()));
  return narrowed;
}

}  // namespace branchsmith::blame
