// Every measurement made with one --out, and where along them a metric has changed.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/bench/measurement.h"
#include "harness/files.h"

namespace branchsmith::bench {

// Each throws Error for a file that is damaged or newer.
void AddToHistory(const Measurement& measurement, const fs::path& out);
// The oldest first.
std::vector<Measurement> ReadHistory(const fs::path& out);

// One function under one backend on one kind of machine, run after run.
struct Trend {
  std::string script;
  std::vector<const Measurement*> runs;
  std::vector<const Function*> functions;  // one for each run
};

std::vector<Trend> TrendsOf(const std::vector<Measurement>& history);

// The indices of the runs at which the level rises or falls by confidently more than the threshold.
std::vector<std::size_t> PointsOfChange(const std::vector<std::vector<double>>& levels,
                                        double threshold);

}  // namespace branchsmith::bench
