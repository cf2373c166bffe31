#include "harness/timer/yardstick.h"

#include <array>
#include <cstdint>
#include <utility>

namespace branchsmith::timer {
namespace {

constexpr int kHandlers = 1024;

std::array<std::uint32_t, 1 << 13> cells;

// Keeps the execution units busy, so a sibling hyperthread slows it more than it does Python.
void RunLanes() {
  std::array<std::uint32_t, 4> lanes = {1, 2, 3, 4};
  for (std::uint32_t step = 0; step < 12'000; ++step) {
    for (std::uint32_t& lane : lanes) {
      lane = (lane * 5) + step;
      volatile std::uint32_t& cell = cells[(lane >> 3) % cells.size()];
      cell = (step & 3) == 0 ? cell ^ lane : cell + 1;
    }
  }
}

template <std::uint32_t N>
std::uint32_t Handler(std::uint32_t state) {
  volatile std::uint32_t& cell = cells[(state >> (N % 13)) % cells.size()];
  cell = (state & (1U << (N % 29))) != 0 ? cell + N : cell ^ (state * N);
  return (state * ((2 * N) + 5)) + N + (state >> ((N % 11) + 7));
}

// Stalls on cache misses and mispredicted branches, so a sibling hyperthread slows it less.
template <std::uint32_t... N>
void RunHandlers(std::integer_sequence<std::uint32_t, N...> /*all*/) {
  static constexpr std::array<std::uint32_t (*)(std::uint32_t), kHandlers> kTable = {Handler<N>...};
  std::uint32_t state = 1;
  for (int step = 0; step < 4'000; ++step) state = kTable[(state >> 9) % kHandlers](state);
}

}  // namespace

void RunYardstick() {
  RunLanes();
  RunHandlers(std::make_integer_sequence<std::uint32_t, kHandlers>());
}

}  // namespace branchsmith::timer
