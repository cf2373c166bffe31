#include "harness/bench/comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

namespace branchsmith::bench {
namespace {

// The first kFactsOfTimeAlone affect only times; the rest also change the generated code.
constexpr std::array kMachineFacts = {"processor", "platform", "cpu_capability", "vector_isa",
                                      "device",    "gpus",     "threads"};
constexpr std::size_t kFactsOfTimeAlone = 2;

// Added to each sample, so that none is zero and one more scalar is not a regression.
constexpr double kNegligibleBytes = 4096;
constexpr double kNegligibleSeconds = 1e-9;

std::vector<double> InstructionsOf(const std::vector<Sample>& samples) {
  std::vector<double> counts;
  for (const Sample& sample : samples) {
    if (sample.instructions > 0) counts.push_back(sample.instructions);
  }
  return counts;
}

// A part (such as guards) under a quarter of its whole (forward) is too noisy to judge on its own.
bool IsJudged(const Function& function, const Metric& metric) {
  if (function.Of(metric.name).empty()) return false;
  return metric.whole.empty() ||
         4 * MiddleOf(function.Of(metric.name)).value >= MiddleOf(function.Of(metric.whole)).value;
}

double RatioToEager(const Function& function, const Metric& metric) {
  if (!metric.IsTime() || MiddleOf(function.Of(metric.name)).eager <= 0) return 0;
  return LevelOf(LevelsOf(function, metric, {})).middle;
}

class FunctionComparer {
 public:
  FunctionComparer(const std::string& script, const Function& before, const Function& now,
                   const Rules& rules, std::vector<Row>& rows)
      : script_(script), before_(before), now_(now), rules_(rules), rows_(rows) {}

  void AddCounts(bool with_kernels) {
    for (const Count& count : now_.counts) {
      const auto old = std::ranges::find(before_.counts, count.name, &Count::name);
      if (old == before_.counts.end()) continue;
      // Only Inductor's kernels are counted, so under another backend 0 means unknown.
      const bool are_both_counted =
          with_kernels && (before_.backend == now_.backend || (old->most > 0 && count.most > 0));
      if (count.name == "kernels" && !are_both_counted) continue;
      Row& row = rows_.emplace_back(Row{script_, now_.name, count.name});
      row.before.value = old->most;
      row.now.value = count.most;
      row.outcome = count.least > old->most   ? Outcome::kWorse
                    : count.most < old->least ? Outcome::kBetter
                    : count.most > old->most  ? Outcome::kInconclusive
                                              : Outcome::kSame;
      row.phase = row.outcome != Outcome::kWorse ? ""
                  : count.name == "kernels"      ? "backend"
                                                 : "capture";
      if (row.outcome == Outcome::kInconclusive) row.note = "it varies from process to process";
    }
  }

  void Add(const Metric& metric) {
    const std::vector<Sample>& before = before_.Of(metric.name);
    const std::vector<Sample>& now = now_.Of(metric.name);
    Row row{script_, now_.name, std::string(metric.name), &metric, MiddleOf(before), MiddleOf(now)};
    row.before_ratio = RatioToEager(before_, metric);
    row.now_ratio = RatioToEager(now_, metric);
    if (!before.empty() && now.empty() && metric.whole.empty() && !now_.trouble.empty()) {
      row.outcome = Outcome::kInconclusive;
      row.note = now_.trouble;
      return rows_.push_back(std::move(row));
    }
    if (!IsJudged(before_, metric) || !IsJudged(now_, metric) || HasWorseWhole(metric)) return;
    if (before_.is_on_gpu != now_.is_on_gpu && !metric.IsCompilation()) {
      row.outcome = Outcome::kInconclusive;
      row.note = "only one of the two was measured on a GPU";
      if (metric.whole.empty()) rows_.push_back(std::move(row));
      return;
    }
    row.change = ChangeOf(LevelsOf(before_, metric, rules_), LevelsOf(now_, metric, rules_));
    // The whole's verdict covers a part that shows no sign of being worse.
    if (!metric.whole.empty() && row.change.middle <= 1 + rules_.threshold) return;
    row.outcome = OutcomeOf(row.change, rules_.threshold);
    if (row.outcome == Outcome::kInconclusive && rules_.is_final) DecideByInstructions(row);
    if (row.outcome == Outcome::kWorse && HasOnlyEagerGained(metric)) {
      row.outcome = Outcome::kInconclusive;
      row.note = "eager seems to have become faster";
    }
    if (row.outcome == Outcome::kWorse) row.phase = PhaseAtFault(metric);
    rows_.push_back(std::move(row));
  }

 private:
  [[nodiscard]] bool HasWorseWhole(const Metric& part) const {
    return std::ranges::any_of(rows_, [&](const Row& row) {
      return row.script == script_ && row.function == now_.name && row.name == part.whole &&
             row.outcome == Outcome::kWorse;
    });
  }

  // A ratio to eager also grows when eager gets faster, which scaling by the yardstick reveals.
  [[nodiscard]] bool HasOnlyEagerGained(const Metric& metric) const {
    const Rules direct{.by_yardstick = true};
    return ChangeOf(LevelsOf(before_, metric, direct), LevelsOf(now_, metric, direct)).middle <
           1 + (rules_.threshold / 4);
  }

  // Instruction counts miss time spent waiting, so they decide only if the times agree with them.
  void DecideByInstructions(Row& row) const {
    const Interval change =
        ChangeOf(InstructionsOf(before_.Of(row.name)), InstructionsOf(now_.Of(row.name)));
    const Outcome outcome = OutcomeOf(change, rules_.threshold);
    const bool leans_worse = row.change.middle > 1 + rules_.threshold;
    if (outcome == Outcome::kInconclusive || leans_worse != (outcome == Outcome::kWorse)) return;
    row.outcome = leans_worse ? Outcome::kWorse : Outcome::kSame;
    row.note = fmt::format("by instructions, {:+.1f}%", 100 * (change.middle - 1));
  }

  [[nodiscard]] double GrowthOf(const Metric& metric) const {
    return Quantile(LevelsOf(now_, metric, rules_), 0.5) -
           Quantile(LevelsOf(before_, metric, rules_), 0.5);
  }

  [[nodiscard]] std::string PhaseAtFault(const Metric& metric) const {
    if (!metric.whole.empty()) return std::string(metric.label);
    std::string_view phase = "run";
    double most = metric.IsCompilation() ? 0 : GrowthOf(metric) / 2;
    for (const Metric& part : kMetrics) {
      if (part.whole != metric.name || GrowthOf(part) <= most) continue;
      most = GrowthOf(part);
      phase = part.label;
    }
    return std::string(phase);
  }

  const std::string& script_;
  const Function& before_;
  const Function& now_;
  const Rules& rules_;
  std::vector<Row>& rows_;
};

bool Differ(const Measurement& before, const Measurement& now, const std::string& fact) {
  // Inductor's ISA is known only if it was used.
  return !before.Fact(fact).empty() && !now.Fact(fact).empty() &&
         before.Fact(fact) != now.Fact(fact);
}

}  // namespace

std::vector<double> LevelsOf(const Function& function, const Metric& metric, const Rules& rules) {
  std::vector<double> levels;
  // How fast the processor is just now says nothing about a GPU.
  const bool is_unscaled = function.is_on_gpu && !metric.IsCompilation();
  for (const Sample& sample : function.Of(metric.name)) {
    const double unit = sample.eager > 0 && !rules.by_yardstick ? sample.eager
                        : is_unscaled                           ? 1
                                                                : sample.yardstick;
    levels.push_back(metric.IsTime() ? (sample.value + kNegligibleSeconds) / unit
                                     : sample.value + kNegligibleBytes);
  }
  return levels;
}

std::string_view NameOf(Outcome outcome) {
  return std::array{"same", "better", "regression", "inconclusive"}.at(static_cast<int>(outcome));
}

Outcome OutcomeOf(const Interval& change, double threshold) {
  if (change.low > 1 + threshold) return Outcome::kWorse;
  if (change.high < 1 / (1 + threshold)) return Outcome::kBetter;
  return change.high <= 1 + threshold ? Outcome::kSame : Outcome::kInconclusive;
}

int Comparison::CountOf(Outcome outcome) const {
  return static_cast<int>(std::ranges::count(rows, outcome, &Row::outcome));
}

std::vector<std::string> MachineDifferences(const Measurement& before, const Measurement& now) {
  std::vector<std::string> lines;
  for (const char* fact : kMachineFacts) {
    if (Differ(before, now, fact))
      lines.push_back(fmt::format("{} was {} and is {}", fact, before.Fact(fact), now.Fact(fact)));
  }
  return lines;
}

Comparison Compare(const Measurement& before, const Measurement& now, const Rules& rules) {
  Comparison comparison;
  std::vector<std::string>& notes = comparison.notes;
  const std::vector<std::string> differences = MachineDifferences(before, now);
  // With --against both sides ran on this machine, even if their torches describe it differently.
  comparison.is_foreign = !differences.empty() && !rules.by_yardstick;
  const bool has_same_code =
      !comparison.is_foreign ||
      std::ranges::none_of(std::span(kMachineFacts).subspan(kFactsOfTimeAlone),
                           [&](const char* fact) { return Differ(before, now, fact); });
  if (comparison.is_foreign) {
    notes.push_back(fmt::format("the baseline is from another machine, so {} not compared: {}",
                                has_same_code ? "times are" : "times, memory and kernels are",
                                fmt::join(differences, "; ")));
  }
  for (const Script& script : now.scripts) {
    if (!script.why.empty()) continue;
    const Script* const old = before.Find(script.name, now);
    for (const Function& function : script.functions) {
      const Function* const was = old == nullptr ? nullptr : old->Find(function.name);
      if (was == nullptr) {
        notes.push_back(
            fmt::format("{}: {} has nothing to be compared with", script.name, function.name));
        continue;
      }
      FunctionComparer comparer(script.name, *was, function, rules, comparison.rows);
      for (const Metric& metric : kMetrics) {
        if (metric.IsCompilation() && Differ(before, now, "yardstick")) continue;
        if (metric.IsTime() ? !comparison.is_foreign : has_same_code) comparer.Add(metric);
      }
      comparer.AddCounts(has_same_code);
    }
    for (const Function& was : old == nullptr ? std::vector<Function>() : old->functions) {
      if (script.Find(was.name) != nullptr) continue;
      notes.push_back(fmt::format("{}: {} is no longer compiled", script.name, was.name));
      comparison.rows.push_back({.script = script.name,
                                 .function = was.name,
                                 .name = "graphs",
                                 .outcome = Outcome::kInconclusive,
                                 .note = "it is no longer compiled"});
    }
  }
  if (Differ(before, now, "yardstick"))
    notes.emplace_back(
        "compile times are not compared, since the baseline's branchsmith was built with another "
        "compiler");
  if (Differ(before, now, "arguments"))
    notes.push_back(fmt::format("the scripts' arguments were {}", before.Fact("arguments")));
  return comparison;
}

}  // namespace branchsmith::bench
