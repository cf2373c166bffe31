// Ratios with 95% confidence intervals, from few samples of which some are outliers.
#pragma once

#include <vector>

namespace branchsmith::bench {

struct Interval {
  double middle = 0;
  double low = 0;
  double high = 0;
};

// 0 if there are no values.
double Quantile(std::vector<double> values, double share);

// The values are positive. With fewer than three, the interval is from 0 to infinity.
Interval LevelOf(const std::vector<double>& values);
// `now` over `before`.
Interval ChangeOf(const std::vector<double>& before, const std::vector<double>& now);

}  // namespace branchsmith::bench
