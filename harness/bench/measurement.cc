#include "harness/bench/measurement.h"

#include <algorithm>

#include "harness/bench/statistics.h"
#include "harness/files.h"

namespace branchsmith::bench {

const std::vector<Sample>& Function::Of(std::string_view metric) const {
  static const std::vector<Sample> none;
  const auto found = std::ranges::find(series, metric, &Series::metric);
  return found == series.end() ? none : found->samples;
}

void Function::Add(std::string_view metric, const Sample& sample) {
  const auto found = std::ranges::find(series, metric, &Series::metric);
  (found == series.end() ? series.emplace_back(Series{std::string(metric)}) : *found)
      .samples.push_back(sample);
}

void Function::Add(const Count& count) {
  const auto found = std::ranges::find(counts, count.name, &Count::name);
  if (found == counts.end()) return counts.push_back(count);
  found->least = std::min(found->least, count.least);
  found->most = std::max(found->most, count.most);
}

const Function* Script::Find(const std::string& function) const {
  const auto found = std::ranges::find(functions, function, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

Function& Script::FindOrAdd(const std::string& function, const std::string& backend) {
  const auto found = std::ranges::find(functions, function, &Function::name);
  return found == functions.end() ? functions.emplace_back(Function{function, backend}) : *found;
}

const Script* Measurement::Find(const std::string& script, const Measurement& now) const {
  const auto found = std::ranges::find(scripts, script, &Script::name);
  if (found != scripts.end()) return &*found;
  const auto file = [](const Script& each) { return fs::path(each.name).filename(); };
  const fs::path wanted = fs::path(script).filename();
  const bool is_unique = std::ranges::count(scripts, wanted, file) == 1 &&
                         std::ranges::count(now.scripts, wanted, file) == 1;
  return is_unique ? &*std::ranges::find(scripts, wanted, file) : nullptr;
}

std::string Measurement::Fact(const std::string& name) const {
  return environment.contains(name) ? environment.at(name) : "";
}

bool Measurement::IsWhole() const {
  return std::ranges::all_of(scripts, [](const Script& script) { return script.why.empty(); });
}

Sample MiddleOf(const std::vector<Sample>& samples) {
  Sample middle;
  for (double Sample::* field :
       {&Sample::value, &Sample::eager, &Sample::yardstick, &Sample::instructions}) {
    std::vector<double> values;
    values.reserve(samples.size());
    for (const Sample& sample : samples) values.push_back(sample.*field);
    middle.*field = Quantile(values, 0.5);
  }
  return middle;
}

}  // namespace branchsmith::bench
