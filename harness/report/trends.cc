// The part of the HTML report that shows the history of `bench`.
#include <fmt/format.h>

#include <algorithm>

#include "harness/bench/comparison.h"
#include "harness/bench/history.h"
#include "harness/report/bench.h"
#include "harness/report/markup.h"
#include "harness/report/page.h"
#include "harness/report/pictures.h"
#include "harness/report/text.h"

namespace branchsmith::report {
namespace {

std::string RunName(const bench::Measurement& run) {
  const std::string commit = run.Fact("commit");
  return fmt::format("{}torch {}", commit.empty() ? "" : commit + ", ", run.Fact("torch"));
}

// Returns a line for each change.
std::vector<std::string> AddMetric(Element parent, const bench::Trend& trend,
                                   const bench::Metric& metric) {
  std::vector<std::vector<double>> levels;
  std::vector<TrendPoint> points;
  bench::Sample latest;
  for (std::size_t i = 0; i < trend.runs.size(); ++i) {
    const bench::Function& function = *trend.functions[i];
    if (function.Of(metric.name).empty()) continue;
    latest = MiddleOf(function.Of(metric.name));
    const bench::Interval level =
        bench::LevelOf(levels.emplace_back(LevelsOf(function, metric, {})));
    points.push_back(
        {level.middle, level.low, std::min(level.high, 2 * level.middle), RunName(*trend.runs[i]),
         fmt::format("{}, {}", trend.runs[i]->Fact("date"), AmountText(metric, latest.value))});
  }
  std::vector<std::string> changes;
  if (points.empty()) return changes;
  for (const std::size_t at : bench::PointsOfChange(levels, bench::Rules().threshold)) {
    points[at].change =
        fmt::format("{:+.0f}%", 100 * ((points[at].value / points[at - 1].value) - 1));
    changes.push_back(fmt::format("{} {} at {}", metric.label, points[at].change, points[at].name));
  }
  const bool is_ratio = metric.IsTime() && latest.eager > 0;
  // Compile times are shown in seconds at the speed that the machine had last.
  const double scale = !metric.IsTime() ? 1.0 / 1024 : is_ratio ? 1 : latest.yardstick;
  AddTrendPlot(parent,
               fmt::format("{}, {}", metric.label,
                           !metric.IsTime() ? "KiB"
                           : is_ratio       ? "times eager"
                                            : "seconds"),
               points, scale);
  return changes;
}

void AddCountChanges(const bench::Trend& trend, std::vector<std::string>& changes) {
  for (std::size_t i = 1; i < trend.runs.size(); ++i) {
    const std::vector<bench::Count>& earlier = trend.functions[i - 1]->counts;
    for (const bench::Count& count : trend.functions[i]->counts) {
      const auto old = std::ranges::find(earlier, count.name, &bench::Count::name);
      if (old == earlier.end() || old->most == count.most) continue;
      changes.push_back(fmt::format("{} from {} to {} at {}", count.name, old->most, count.most,
                                    RunName(*trend.runs[i])));
    }
  }
}

}  // namespace

void AddTrends(Element parent, const std::vector<bench::Measurement>& history) {
  if (history.empty()) return;
  const Element section = Add(parent, "section");
  Add(section, "h2", {}, "Benchmarks");
  Add(section, "p", {}, Counted(history.size(), "run") + ", with 95% intervals. Lower is better.");
  for (const bench::Trend& trend : TrendsOf(history)) {
    const bench::Function& function = *trend.functions.back();
    Add(section, "h3", {}, fmt::format("{}: {}", trend.script, function.name));
    Add(section, "p", {{"class", "faint"}},
        fmt::format("backend {} on {}", function.backend, trend.runs.back()->Fact("processor")));
    const Element list = Add(section, "ul", {{"class", "changes"}});
    const Element plots = Add(section, "div", {{"class", "sides"}});
    std::vector<std::string> changes;
    for (const bench::Metric& metric : bench::kMetrics) {
      if (metric.whole.empty())
        std::ranges::move(AddMetric(plots, trend, metric), std::back_inserter(changes));
    }
    AddCountChanges(trend, changes);
    for (const std::string& change : changes) Add(list, "li", {}, change);
  }
}

}  // namespace branchsmith::report
