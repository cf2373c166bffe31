// Measures scripts round after round, each in new interpreters, until the data is enough.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/bench/measurement.h"
#include "harness/bench/more_samples.h"
#include "harness/pool/worker.h"
#include "harness/scripts.h"

namespace branchsmith::bench {

// An interpreter with a backend. If there are two, they take turns.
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
  std::function<Need(std::size_t script)> need;
  std::function<bool()> has_time;
  std::function<void(int rounds)> on_round;
  pool::Notify notify;
};

// Leaves out a script that has a `why` on either side.
void Measure(const Plan& plan, std::vector<Side>& sides);

}  // namespace branchsmith::bench
