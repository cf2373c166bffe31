#include "harness/bench/more_samples.h"

#include <algorithm>

namespace branchsmith::bench {
namespace {

Need NeedFor(const Metric& metric) {
  return metric.IsCold() ? Need::kColdRunsToo : Need::kWarmRuns;
}

}  // namespace

Need NeedToCompare(const Script& script, const Measurement& before, const Measurement& now,
                   Rules rules) {
  rules.is_final = false;
  Need need = Need::kNothing;
  for (const Row& row : Compare(before, now, rules).rows) {
    if (row.script == script.name && row.outcome == Outcome::kInconclusive && row.change.middle > 0)
      need = std::max(need, NeedFor(*row.metric));
  }
  return need;
}

Need NeedToSave(const Script& script, const Rules& rules) {
  Need need = Need::kNothing;
  for (const Function& function : script.functions) {
    for (const Metric& metric : kMetrics) {
      const Interval level = LevelOf(LevelsOf(function, metric, {}));
      if (metric.whole.empty() && !function.Of(metric.name).empty() &&
          level.high / level.middle > 1 + (rules.threshold / 3))
        need = std::max(need, NeedFor(metric));
    }
  }
  return need;
}

}  // namespace branchsmith::bench
