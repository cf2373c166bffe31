// The one loop behind all reduction. A set of passes proposes edits, and an edit is kept if the
// smaller thing still fails in the same way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace branchsmith::reduce {

template <class Change>
struct Edit {
  // Identifies the edit even after others have moved it, so that it is tried once in each round.
  std::string key;
  Change change;
};

enum class Answer : std::uint8_t {
  kKept,
  kRefused,  // it does not run, or is no simpler
  kLost,     // it runs without the failure, which is slow to find out and seldom changes
  kOutOfTime,
};

// Each pass lists edits to the smallest program so far, the largest first. After one is kept, the
// search starts again at the first pass, since cheap edits may have become possible. Rounds follow
// until one keeps nothing. An edit that lost the failure is retried in later rounds only if it is
// from one of the first `retried_passes`. False if it ran out of time.
template <class Change>
bool Search(const std::vector<std::function<std::vector<Edit<Change>>()>>& passes,
            std::size_t retried_passes, const std::function<Answer(const Change&)>& attempt) {
  std::set<std::string> for_this_round;
  std::set<std::string> for_good;
  bool has_kept = false;
  for (std::size_t pass = 0; pass < passes.size();) {
    std::map<std::string, int> key_counts;
    Answer answer = Answer::kRefused;
    for (const Edit<Change>& edit : passes[pass]()) {
      const std::string key =
          std::to_string(pass) + " " + std::to_string(key_counts[edit.key]++) + " " + edit.key;
      if (for_this_round.contains(key) || for_good.contains(key)) continue;
      answer = attempt(edit.change);
      if (answer == Answer::kOutOfTime) return false;
      if (answer == Answer::kKept) break;
      (answer == Answer::kLost && pass >= retried_passes ? for_good : for_this_round).insert(key);
    }
    has_kept = has_kept || answer == Answer::kKept;
    pass = answer == Answer::kKept ? 0 : pass + 1;
    if (pass < passes.size() || !std::exchange(has_kept, false)) continue;
    for_this_round.clear();
    pass = 0;
  }
  return true;
}

// The runs [begin, end) in which a sequence is taken away: all of it, its halves and so on down to
// single items, each size from the back, since what comes later depends on what came before.
inline std::vector<std::pair<std::size_t, std::size_t>> Runs(std::size_t count) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t length = count; length > 0; length /= 2) {
    for (std::size_t end = count; end >= length; end -= length)
      runs.emplace_back(end - length, end);
  }
  return runs;
}

}  // namespace branchsmith::reduce
