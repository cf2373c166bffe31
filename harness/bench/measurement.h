// What one run of `bench` has measured. A baseline file and a row of the history each hold one.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/fields.h"

namespace branchsmith::bench {

struct Metric {
  [[nodiscard]] bool IsTime() const { return name != "peak_memory"; }
  [[nodiscard]] bool IsCold() const { return name.starts_with("cold_"); }
  [[nodiscard]] bool IsCompilation() const { return IsCold() || name.starts_with("warm_"); }

  std::string_view name;
  std::string_view label;
  std::string_view whole;  // the metric that it is a part of
};

inline constexpr auto kMetrics = std::to_array<Metric>({
    {"forward", "forward"},
    {"guard_time", "guards", "forward"},
    {"backward", "backward"},
    {"cold_compile", "cold compile"},
    {"cold_capture", "capture", "cold_compile"},
    {"cold_aten", "aten", "cold_compile"},
    {"cold_backend", "backend", "cold_compile"},
    {"warm_compile", "warm compile"},
    {"warm_capture", "capture", "warm_compile"},
    {"warm_aten", "aten", "warm_compile"},
    {"warm_backend", "backend", "warm_compile"},
    {"peak_memory", "peak memory"},
});

// One metric, as measured in one interpreter process.
struct Sample {
  double value = 0;         // seconds or bytes
  double eager = 0;         // the same for the eager function; 0 for compilation
  double yardstick = 0;     // the seconds of a fixed piece of work meanwhile
  double instructions = 0;  // 0 where the machine does not count them
  BRANCHSMITH_FIELDS(value, eager, yardstick, instructions)
};

struct Series {
  std::string metric;
  std::vector<Sample> samples;
  BRANCHSMITH_FIELDS(metric, samples)
};

struct Count {
  std::string name;
  int least = 0;  // the lowest that any process counted
  int most = 0;
  BRANCHSMITH_FIELDS(name, least, most)
};

struct Function {
  // Empty if it was not measured.
  [[nodiscard]] const std::vector<Sample>& Of(std::string_view metric) const;
  void Add(std::string_view metric, const Sample& sample);
  void Add(const Count& count);

  std::string name;
  std::string backend;
  std::string trouble;     // why its calls were not timed
  bool is_on_gpu = false;  // where its calls were timed, and their memory measured
  std::vector<Series> series;
  std::vector<Count> counts;
  BRANCHSMITH_FIELDS(name, backend, trouble, is_on_gpu, series, counts)
};

struct Script {
  [[nodiscard]] const Function* Find(const std::string& function) const;
  Function& FindOrAdd(const std::string& function, const std::string& backend);

  std::string name;
  std::string why;  // why it has no result; empty if it has one
  std::vector<Function> functions;
  BRANCHSMITH_FIELDS(name, why, functions)
};

struct Measurement {
  // Finds a script of `now` here by its path or, as after a run from another folder, by its file
  // name if that is unique on both sides.
  [[nodiscard]] const Script* Find(const std::string& script, const Measurement& now) const;
  // Empty if it is not known.
  [[nodiscard]] std::string Fact(const std::string& name) const;
  [[nodiscard]] bool IsWhole() const;

  std::map<std::string, std::string> environment;
  std::vector<Script> scripts;
  BRANCHSMITH_FIELDS(environment, scripts)
};

// The median of each field.
Sample MiddleOf(const std::vector<Sample>& samples);

}  // namespace branchsmith::bench
