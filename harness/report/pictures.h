// The SVG pictures of the report.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/triage/results.h"

namespace pugi {
class xml_node;
}

namespace branchsmith::report {

struct Point {
  double seconds = 0;
  std::size_t count = 0;
};

// A count that rises in steps, until `seconds`.
void AddPlot(pugi::xml_node parent, const std::string& title, const std::vector<Point>& points,
             double seconds);

// Each frame that Dynamo met, call by call, with its graph and what interrupted it.
void AddFrames(pugi::xml_node parent, const triage::Finding& finding);

}  // namespace branchsmith::report
