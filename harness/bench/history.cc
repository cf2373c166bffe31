#include "harness/bench/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>

#include "harness/bench/comparison.h"
#include "harness/error.h"
#include "harness/limits.h"
#include "harness/records.h"
#include "harness/store/shard.h"

namespace branchsmith::bench {
namespace {

using Runs = std::span<const std::vector<double>>;

fs::path HistoryFile(const fs::path& out) { return out / "bench.sqlite"; }

std::vector<double> Pooled(Runs runs) {
  std::vector<double> all;
  for (const std::vector<double>& run : runs) all.insert(all.end(), run.begin(), run.end());
  return all;
}

// The cut that leaves the least spread on its two sides.
std::size_t BestCut(Runs runs) {
  std::vector<double> sums = {0};
  for (const std::vector<double>& run : runs)
    sums.push_back(sums.back() + std::log(Quantile(run, 0.5)));
  const auto gain = [&](std::size_t cut) {
    const double right = sums.back() - sums[cut];
    return (sums[cut] * sums[cut] / static_cast<double>(cut)) +
           (right * right / static_cast<double>(runs.size() - cut));
  };
  std::size_t best = 1;
  for (std::size_t cut = 2; cut < runs.size(); ++cut) best = gain(cut) > gain(best) ? cut : best;
  return best;
}

// Splits down to single runs, since a rise that is later undone is invisible to the first cut.
void AddCuts(Runs runs, std::size_t first, std::vector<std::size_t>& cuts) {
  if (runs.size() < 2) return;
  const std::size_t cut = BestCut(runs);
  cuts.push_back(first + cut);
  AddCuts(runs.first(cut), first, cuts);
  AddCuts(runs.subspan(cut), first + cut, cuts);
}

}  // namespace

void AddToHistory(const Measurement& measurement, const fs::path& out) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::string key = fmt::format("{:020}", std::chrono::nanoseconds(now).count());
  store::AddRows(HistoryFile(out), {{"bench", key, 0, Dump(ToJson(measurement))}});
}

std::vector<Measurement> ReadHistory(const fs::path& out) {
  std::vector<Measurement> history;
  if (!fs::exists(HistoryFile(out))) return history;
  try {
    for (const store::Row& row : store::ReadRows(HistoryFile(out))) {
      history.push_back(
          FromJson<Measurement>(Json::parse(Shallow(row.value, "a record of the history"))));
    }
    RefuseHugeCounts(history);
  } catch (const Json::exception& error) {
    throw Error(fmt::format("{} is damaged: {}", Displayed(HistoryFile(out)), error.what()));
  }
  return history;
}

std::vector<Trend> TrendsOf(const std::vector<Measurement>& history) {
  std::vector<Trend> trends;
  for (const Measurement& run : history) {
    for (const Script& script : run.scripts) {
      for (const Function& function : script.functions) {
        const auto same = std::ranges::find_if(trends, [&](const Trend& trend) {
          const Function& last = *trend.functions.back();
          return trend.script == script.name && last.name == function.name &&
                 last.backend == function.backend && last.is_on_gpu == function.is_on_gpu &&
                 MachineDifferences(*trend.runs.back(), run).empty();
        });
        Trend& trend = same == trends.end() ? trends.emplace_back(Trend{script.name}) : *same;
        trend.runs.push_back(&run);
        trend.functions.push_back(&function);
      }
    }
  }
  return trends;
}

std::vector<std::size_t> PointsOfChange(const std::vector<std::vector<double>>& levels,
                                        double threshold) {
  std::vector<std::size_t> candidates;
  AddCuts(levels, 0, candidates);
  std::vector<std::size_t> bounds = candidates;
  bounds.insert(bounds.end(), {0, levels.size()});
  std::ranges::sort(bounds);
  // The finest cuts go first, so that the later ones have more runs on each side.
  std::ranges::reverse(candidates);
  for (const std::size_t cut : candidates) {
    const auto at = std::ranges::lower_bound(bounds, cut);
    const Outcome outcome = OutcomeOf(ChangeOf(Pooled(Runs(levels).subspan(at[-1], cut - at[-1])),
                                               Pooled(Runs(levels).subspan(cut, at[1] - cut))),
                                      threshold);
    if (outcome != Outcome::kWorse && outcome != Outcome::kBetter) bounds.erase(at);
  }
  return {bounds.begin() + 1, bounds.end() - 1};
}

}  // namespace branchsmith::bench
