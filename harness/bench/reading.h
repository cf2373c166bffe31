// Turns a worker's timing replies into samples.
#pragma once

#include "harness/bench/measurement.h"
#include "harness/protocol/messages.h"

namespace branchsmith::bench {

// Adds what a timed run says: its counts if it was `cold`, and a sample of each of its metrics.
void AddRun(Script& script, const protocol::TimeCallsReply& reply, bool cold);

// Adds each metric's mean as one sample, since runs in one interpreter are not independent.
void AddRound(Script& script, const Script& round);

}  // namespace branchsmith::bench
