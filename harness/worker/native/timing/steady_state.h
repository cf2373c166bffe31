// Times calls that have nothing left to compile.
#pragma once

#include <string>

#include "harness/timer/timer.h"
#include "harness/worker/native/python.h"

namespace branchsmith::worker {

// Throws if the library cannot be loaded.
timer::Timer& LoadTimer(const std::string& library);

// Each of the `subjects` is a name, what prepares an iteration or None, and the iteration. That
// named "guards" is watched for Dynamo's look-ups. `gpu_stopwatch` is None on the CPU.
// Returns Google Benchmark's JSON, and rethrows what a subject raises.
std::string TimeCalls(timer::Timer& timer, const py::list& subjects,
                      const py::object& gpu_stopwatch);

}  // namespace branchsmith::worker
