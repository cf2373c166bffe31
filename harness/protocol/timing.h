// What a worker has measured of one compiled function.
#pragma once

#include <string>
#include <vector>

#include "harness/timer/phase_cost.h"

namespace branchsmith::protocol {

struct Timing {
  std::string name;
  std::string backend;
  std::vector<timer::PhaseCost> phases;
  double yardstick = 0;  // the yardstick's seconds during those phases
  int kernels = 0;
  bool is_earlier_way = false;  // of calling a function that is listed too, with its counts
  // If calls were timed:
  std::string benchmarks;  // Google Benchmark's JSON
  bool is_on_gpu = false;
  double peak_bytes = 0;
  double eager_peak_bytes = 0;
  std::string trouble;  // why the calls could not be timed
  BRANCHSMITH_FIELDS(name, backend, phases, yardstick, kernels, is_earlier_way, benchmarks,
                     is_on_gpu, peak_bytes, eager_peak_bytes, trouble)
};

}  // namespace branchsmith::protocol
