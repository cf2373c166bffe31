// From a worker's replies to samples.
#pragma once

#include <vector>

#include "harness/bench/measurement.h"
#include "harness/protocol/messages.h"

namespace branchsmith::bench {

// Adds what a timed run says: its counts if it was `cold`, and a sample of each of its metrics.
void AddRun(Script& script, const protocol::TimeCallsReply& reply, bool cold);

// Adds one sample of each metric. The runs of one interpreter are not independent of one another.
void AddRound(Script& script, const Script& round);

}  // namespace branchsmith::bench
