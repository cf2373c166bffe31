#include "harness/bench/baseline.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/error.h"
#include "harness/limits.h"
#include "harness/records.h"

namespace branchsmith::bench {
namespace {

constexpr int kBaselineFormat = 1;
constexpr const char* kFormatKey = "bench_format";

bool StartsLikeBaseline(const std::string& text) { return text.find(kFormatKey) < 32; }

bool IsSound(const Function& function) {
  return !function.counts.empty() && std::ranges::all_of(kMetrics, [&](const Metric& metric) {
    return std::ranges::all_of(function.Of(metric.name), [&](const Sample& sample) {
      return sample.value >= 0 && sample.eager >= 0 && (sample.yardstick > 0 || !metric.IsTime());
    });
  });
}

}  // namespace

Measurement LoadBaseline(const fs::path& file) {
  const std::string text = ReadFile(file);
  const auto refuse = [&](const std::string& why) { return Error(Displayed(file) + why); };
  const Json json =
      Json::parse(Shallow(text, Displayed(file)), nullptr, /*allow_exceptions=*/false);
  constexpr const char* kDamaged = " is cut short or damaged; write it again with bench --save";
  if (!json.contains(kFormatKey))
    throw refuse(StartsLikeBaseline(text) || text.empty()
                     ? kDamaged
                     : " is not a baseline of bench --save, or not in UTF-8");
  try {
    RefuseIfNewer(file, FromJson<int>(json[kFormatKey]), kBaselineFormat);
    auto measurement = FromJson<Measurement>(json);
    RefuseHugeCounts(measurement);
    const auto is_sound = [](const Script& script) {
      return !script.functions.empty() && std::ranges::all_of(script.functions, IsSound);
    };
    if (!measurement.scripts.empty() && std::ranges::all_of(measurement.scripts, is_sound) &&
        !measurement.Fact("processor").empty())
      return measurement;
  } catch (const Json::exception& error) {
    throw refuse(fmt::format("{}: {}", kDamaged, error.what()));
  }
  throw refuse(kDamaged);
}

void RefuseToOverwrite(const fs::path& file) {
  if (fs::is_directory(file)) throw Error("--save: " + Displayed(file) + " is a folder");
  const std::string text = fs::is_regular_file(file) ? ReadFile(file) : "";
  const Json json =
      Json::parse(Shallow(text, Displayed(file)), nullptr, /*allow_exceptions=*/false);
  if (json.contains(kFormatKey) && json[kFormatKey].is_number_integer())
    return RefuseIfNewer(file, json[kFormatKey], kBaselineFormat);
  if (!text.empty() && !StartsLikeBaseline(text))
    throw Error(Displayed(file) + " is not a baseline of bench --save, and would be overwritten");
}

void SaveBaseline(const Measurement& measurement, const fs::path& file) {
  Json json = {{kFormatKey, kBaselineFormat}};
  json.update(ToJson(measurement));
  WriteFile(file, Dump(json, 1) + "\n");
}

}  // namespace branchsmith::bench
