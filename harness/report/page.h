// Results as one HTML page that needs no other file and no network.
#pragma once

#include <string>
#include <vector>

#include "harness/bench/measurement.h"
#include "harness/report/pictures.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::report {

struct Progress {
  std::vector<Point> lines;
  std::vector<Point> findings;
};

// A section for each of the results, and one for the benchmarks. A campaign's has the `progress`.
std::string PageOf(const std::vector<triage::Results>& parts, const Progress& progress,
                   const std::vector<bench::Measurement>& benchmarks = {});

// The page's section on the history of `bench`.
void AddTrends(pugi::xml_node parent, const std::vector<bench::Measurement>& history);

}  // namespace branchsmith::report
