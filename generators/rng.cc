#include "generators/rng.h"

#include <algorithm>
#include <numeric>

namespace branchsmith::generators {

Rng::Rng(std::uint64_t seed, std::uint64_t stream)
    : state_(seed), stream_(stream), first_turn_(Next()) {
  // Mixed twice, so that neighbouring seeds and streams share no stretch of their sequences.
  state_ = first_turn_ ^ stream;
  state_ = Next();
}

std::uint64_t Rng::Next() {
  state_ += 0x9e3779b97f4a7c15U;
  std::uint64_t bits = state_;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

std::size_t Rng::Below(std::size_t bound) { return Next() % bound; }

int Rng::Within(Interval interval) {
  // A size that is a symbol is negative, and makes an interval empty.
  return interval.low + static_cast<int>(Below(std::max(interval.high - interval.low + 1, 1)));
}

bool Rng::Percent(int chance) { return Within({0, 99}) < chance; }

std::size_t Rng::Weighted(const std::vector<int>& weights) {
  int ticket = Within({0, std::accumulate(weights.begin(), weights.end(), 0) - 1});
  std::size_t index = 0;
  while (ticket >= weights[index]) ticket -= weights[index++];
  return index;
}

}  // namespace branchsmith::generators
