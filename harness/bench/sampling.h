// Measures scripts round after round, each in new interpreters, until the data is enough.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/bench/comparison.h"
#include "harness/bench/measurement.h"
#include "harness/pool/worker.h"
#include "harness/scripts.h"

namespace branchsmith::bench {

// Which runs a script needs in the next round. A cold run starts with empty compile caches.
enum class MoreRuns : std::uint8_t { kNone, kWarm, kColdAndWarm };

// Enough to decide the times whose comparison is still inconclusive.
MoreRuns RunsToCompare(const Script& script, const Measurement& before, const Measurement& now,
                       Rules rules);
// Enough to narrow each interval to a third of the threshold: a baseline gets no samples later.
MoreRuns RunsToSave(const Script& script, const Rules& rules);

// An interpreter and a backend to measure. With --against there are two, which take turns.
struct Side {
  pool::Setup setup;
  std::vector<std::string> backends;  // that the scripts turn out to use
  Measurement measurement;            // with one entry for each script
};

struct Plan {
  std::vector<branchsmith::Script> scripts;
  std::vector<std::string> arguments;
  double timeout = 0;
  int jobs = 1;
  // These three are called by one thread at a time.
  std::function<MoreRuns(std::size_t script)> more_runs;
  std::function<bool()> has_time;
  std::function<void(int rounds)> on_round;
  pool::Notify notify;
};

// Fills in each side's measurement. A script that has failed on either side is not run again.
void Measure(const Plan& plan, std::vector<Side>& sides);

}  // namespace branchsmith::bench
