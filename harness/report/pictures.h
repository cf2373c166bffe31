// The SVG pictures of the report.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/triage/findings/results.h"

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

struct TrendPoint {
  double value = 0;
  double low = 0;
  double high = 0;
  std::string name;
  std::string detail;
  std::string change;  // if the level changes here
};

// Points with their intervals, evenly spaced. The axis shows the values times `scale`.
void AddTrendPlot(pugi::xml_node parent, const std::string& title,
                  const std::vector<TrendPoint>& points, double scale);

// Each frame that Dynamo met, call by call, with its graph and what interrupted it.
void AddFrames(pugi::xml_node parent, const triage::Finding& finding);

}  // namespace branchsmith::report
