// Random choices that are the same with every compiler and standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

namespace branchsmith::generators {

// Both ends are included.
struct Interval {
  bool operator==(const Interval&) const = default;

  int low = 0;
  int high = 0;
};

// SplitMix64. C++ leaves the order of a call's arguments open, so draw at most once per call.
class Rng {
 public:
  Rng(std::uint64_t seed, std::uint64_t stream);

  // Counts up with the stream, from a start that depends on the seed. What is chosen by it comes
  // round in turn, where a draw would repeat some choices and leave out others.
  [[nodiscard]] std::uint64_t turn() const { return (first_turn_ >> 32U) + stream_; }
  [[nodiscard]] std::uint64_t stream() const { return stream_; }

  std::size_t Below(std::size_t bound);
  int Within(Interval interval);
  bool Percent(int chance);
  // An index drawn in proportion to `weights`, of which at least one is positive.
  std::size_t Weighted(const std::vector<int>& weights);

  template <typename Items>
  auto Pick(const Items& items) {
    return items[Below(std::size(items))];
  }

 private:
  std::uint64_t Next();

  std::uint64_t state_;
  std::uint64_t stream_;
  std::uint64_t first_turn_;
};

}  // namespace branchsmith::generators
