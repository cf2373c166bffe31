// Compares two measurements, metric by metric, and says which got worse.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/bench/measurement.h"
#include "harness/bench/statistics.h"

namespace branchsmith::bench {

struct Rules {
  double threshold = 0.1;
  // Scale times by timer/yardstick.h, since eager's own speed differs between two torches.
  bool by_yardstick = false;
  // No more samples will come, so instruction counts decide the times that are still inconclusive.
  bool is_final = true;
};

// Each sample as a ratio to eager or the yardstick, which takes the machine's speed out of it.
std::vector<double> LevelsOf(const Function& function, const Metric& metric, const Rules& rules);

enum class Outcome : std::uint8_t { kSame, kBetter, kWorse, kInconclusive };

std::string_view NameOf(Outcome outcome);
// Worse only if all of the interval is beyond the threshold, and the same only if none of it is.
Outcome OutcomeOf(const Interval& change, double threshold);

struct Row {
  std::string script;
  std::string function;
  std::string name;                // of the metric or the count
  const Metric* metric = nullptr;  // null for a count
  Sample before;                   // the medians, or the counts
  Sample now;
  Interval change;
  Outcome outcome = Outcome::kSame;
  std::string phase;  // the phase that grew most, if the outcome is kWorse
  std::string note;
  double before_ratio = 0;  // to eager's time, estimated as `change` is; 0 if there is none
  double now_ratio = 0;
};

struct Comparison {
  [[nodiscard]] int CountOf(Outcome outcome) const;

  std::vector<Row> rows;
  bool is_foreign = false;  // times were not compared, since they are from another machine
  std::vector<std::string> notes;
};

// How the two machines differ, a line each.
std::vector<std::string> MachineDifferences(const Measurement& before, const Measurement& now);

Comparison Compare(const Measurement& before, const Measurement& now, const Rules& rules);

}  // namespace branchsmith::bench
