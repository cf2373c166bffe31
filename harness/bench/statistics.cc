#include "harness/bench/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace branchsmith::bench {
namespace {

// Two runs differ by about this much in ways that no number of samples within either can show.
constexpr double kDrift = 0.01;

// The mean of the logarithms, without the highest and the lowest sixth (Yuen's trimmed t).
struct Estimate {
  double mean = 0;
  double variance = std::numeric_limits<double>::infinity();  // of that mean
  double freedom = 1;
};

Estimate EstimateOf(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  std::ranges::sort(values);
  const std::size_t cut = values.size() / 6;
  const auto kept = static_cast<double>(values.size() - (2 * cut));
  Estimate estimate;
  for (std::size_t i = cut; i + cut < values.size(); ++i) estimate.mean += values[i] / kept;
  if (values.size() < 3) return estimate;
  double centre = 0;
  for (double& value : values) {
    value = std::clamp(value, values[cut], values[values.size() - 1 - cut]);
    centre += value / static_cast<double>(values.size());
  }
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  estimate.variance = squares / (kept * (kept - 1));
  estimate.freedom = kept - 1;
  return estimate;
}

// Student's 97.5% quantile by the Cornish-Fisher series, which is within 1% from two degrees on.
double StudentQuantile(double freedom) {
  return 1.96 +
         ((2.3723 + ((2.8225 + ((2.5558 + (1.5895 / freedom)) / freedom)) / freedom)) / freedom);
}

Interval IntervalOf(const Estimate& estimate) {
  const double reach = StudentQuantile(estimate.freedom) * std::sqrt(estimate.variance);
  return {std::exp(estimate.mean), std::exp(estimate.mean - reach),
          std::exp(estimate.mean + reach)};
}

}  // namespace

double Quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  return std::lerp(values[static_cast<std::size_t>(place)],
                   values[static_cast<std::size_t>(std::ceil(place))], place - std::floor(place));
}

Interval LevelOf(const std::vector<double>& values) { return IntervalOf(EstimateOf(values)); }

Interval ChangeOf(const std::vector<double>& before, const std::vector<double>& now) {
  const Estimate old = EstimateOf(before);
  const Estimate young = EstimateOf(now);
  Estimate change{young.mean - old.mean, old.variance + young.variance + (kDrift * kDrift)};
  if (std::isfinite(change.variance)) {
    // Welch's degrees of freedom.
    change.freedom = change.variance * change.variance /
                     ((old.variance * old.variance / old.freedom) +
                      (young.variance * young.variance / young.freedom));
  }
  return IntervalOf(change);
}

}  // namespace branchsmith::bench
