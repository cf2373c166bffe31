// The results of `bench`, for people and for programs.
#pragma once

#include <optional>
#include <string>

#include "harness/bench/comparison.h"
#include "harness/records.h"

namespace branchsmith::report {

struct BenchResults {
  bench::Measurement now;
  bench::Measurement before;  // the baseline or the other side, if there is a comparison
  std::optional<bench::Comparison> comparison;
  bench::Rules rules;
};

// "41.2 us", "1.5 MiB"
std::string AmountText(const bench::Metric& metric, double value);
// "cold compile", "cold capture", "breaks"
std::string LabelOf(const bench::Row& row);
// "model.py: step: forward is 21% worse (+18% to +24%), in the phase run"
std::string RowText(const bench::Row& row);

std::string BenchText(const BenchResults& results);
std::string BenchMarkdown(const BenchResults& results);

// The fields that `bench` adds to the JSON of every command.
Json BenchJson(const BenchResults& results);
// A test case for each function.
std::string BenchJunit(const BenchResults& results);
// With each interpreter's sample as a repetition.
std::string GoogleBenchmarkJson(const bench::Measurement& measurement);

}  // namespace branchsmith::report
