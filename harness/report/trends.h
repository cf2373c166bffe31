// The part of the HTML report that shows the history of `bench`.
#pragma once

#include <vector>

#include "harness/bench/measurement.h"
#include "harness/report/markup.h"

namespace branchsmith::report {

void AddTrends(Element parent, const std::vector<bench::Measurement>& history);

}  // namespace branchsmith::report
