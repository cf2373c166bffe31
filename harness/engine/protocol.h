// libFuzzer never returns and runs one input at a time, so each job has it in a process of its own.
// That process only keeps the corpus and chooses from it. It asks the driver for the rest, one line
// each way over descriptor 3, with tabs between the fields:
//
//   run INPUT             the input's features, as numbers with spaces between them
//   mutate INPUT          a new input
//   mutate INPUT DONOR    the same, by crossover
#pragma once

#include <cstddef>

namespace branchsmith::engine {

// libFuzzer tells 2^21 features apart, and spends eight on each counter.
inline constexpr std::size_t kCounters = 1U << 18U;
inline constexpr std::size_t kLongestInput = 1U << 20U;

}  // namespace branchsmith::engine
