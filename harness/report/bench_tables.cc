#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/report/bench.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"

namespace branchsmith::report {
namespace {

using Cells = std::vector<std::string>;

std::string Percent(double ratio) {
  return std::isfinite(ratio) ? fmt::format("{:+.0f}%", std::round(100 * (ratio - 1)) + 0.0) : "?";
}

std::string ChangeText(const bench::Row& row) {
  if (row.metric == nullptr) return fmt::format("{:+.0f}", row.now.value - row.before.value);
  if (row.change.middle == 0) return "";
  if (!row.metric->IsTime())
    return Percent(row.before.value > 0 ? row.now.value / row.before.value : row.change.middle);
  return fmt::format("{} ({} to {})", Percent(row.change.middle), Percent(row.change.low),
                     Percent(row.change.high));
}

std::string SideText(const bench::Row& row, const bench::Sample& side, double ratio) {
  if (row.metric == nullptr) return fmt::format("{:.0f}", side.value);
  return AmountText(*row.metric, side.value) +
         (ratio > 0 ? fmt::format(", {:.2f}x eager", ratio) : "");
}

std::string VerdictText(const bench::Row& row) {
  return std::string(NameOf(row.outcome)) + (row.phase.empty() ? "" : " in " + row.phase) +
         (row.note.empty() ? "" : ": " + row.note);
}

// Counts that are the same would bury the rest.
std::vector<Cells> ComparisonCells(const bench::Comparison& comparison, const bench::Script& script,
                                   const bench::Function& function) {
  std::vector<Cells> lines;
  for (const bench::Row& row : comparison.rows) {
    if (row.script != script.name || row.function != function.name ||
        (row.metric == nullptr && row.outcome == bench::Outcome::kSame))
      continue;
    lines.push_back({LabelOf(row), SideText(row, row.before, row.before_ratio),
                     SideText(row, row.now, row.now_ratio), ChangeText(row), VerdictText(row)});
  }
  return lines;
}

std::string CountsText(const bench::Function& function) {
  Cells counts;
  for (const bench::Count& count : function.counts) {
    counts.push_back((count.least < count.most ? fmt::format("{} to ", count.least) : "") +
                     Counted(count.most, count.name.substr(0, count.name.size() - 1)));
  }
  return fmt::format("{}", fmt::join(counts, ", "));
}

std::vector<Cells> MeasurementCells(const bench::Function& function) {
  std::vector<Cells> lines;
  for (const bench::Metric& metric : bench::kMetrics) {
    if (function.Of(metric.name).empty()) continue;
    const bench::Sample middle = MiddleOf(function.Of(metric.name));
    const std::string amount = AmountText(metric, middle.value);
    if (!metric.whole.empty()) {
      std::string& parts = lines.back().back();
      parts += fmt::format("{}{} {}", parts.empty() ? "" : ", ", metric.label, amount);
      continue;
    }
    const bench::Interval level = bench::LevelOf(LevelsOf(function, metric, {}));
    const std::string spread =
        !metric.IsTime() ? "eager " + AmountText(metric, middle.eager)
        : middle.eager > 0
            ? fmt::format("{:.2f}x eager ({:.2f} to {:.2f})", level.middle, level.low, level.high)
            : fmt::format("({} to {})", Percent(level.low / level.middle),
                          Percent(level.high / level.middle));
    lines.push_back({std::string(metric.label), amount, spread, ""});
  }
  return lines;
}

std::vector<Cells> CellsOf(const BenchResults& results, const bench::Script& script,
                           const bench::Function& function) {
  return results.comparison ? ComparisonCells(*results.comparison, script, function)
                            : MeasurementCells(function);
}

std::string Aligned(const std::vector<Cells>& lines) {
  std::string text;
  for (const Cells& cells : lines) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::size_t width = 0;
      for (const Cells& other : lines) width = std::max(width, other[column].size());
      line += fmt::format("  {:<{}}", cells[column], width);
    }
    text += Printable(line.substr(0, line.find_last_not_of(' ') + 1)) + "\n";
  }
  return text;
}

// What follows the tables, a line each. The last is the verdict.
Cells ClosingLines(const BenchResults& results) {
  Cells lines;
  std::size_t functions = 0;
  for (const bench::Measurement* side : {&results.before, &results.now}) {
    for (const bench::Script& script : side->scripts) {
      if (!script.why.empty())
        lines.push_back(fmt::format("no result: {}: {}", script.name, script.why));
    }
  }
  for (const bench::Script& script : results.now.scripts) {
    functions += script.functions.size();
    for (const bench::Function& function : script.functions) {
      if (function.trouble.empty()) continue;
      lines.push_back(
          fmt::format("not timed: {}: {}: {}", script.name, function.name, function.trouble));
    }
  }
  std::string totals = Counted(functions, "function") + " with torch " + results.now.Fact("torch");
  if (const std::optional<bench::Comparison>& comparison = results.comparison) {
    for (const std::string& note : comparison->notes) lines.push_back("note: " + note);
    const auto is_time = [](const bench::Row& row) {
      return row.metric != nullptr && row.metric->IsTime();
    };
    if (std::ranges::any_of(comparison->rows, is_time))
      lines.emplace_back(
          "a time's change allows for the machine's speed, so it is not that of the times shown");
    std::set<std::string> cut_worse;
    for (const bench::Row& row : comparison->rows) {
      if (row.outcome != bench::Outcome::kWorse) continue;
      lines.push_back("regression: " + RowText(row));
      if (row.name == "breaks" || row.name == "recompiles") cut_worse.insert(row.script);
    }
    for (const std::string& script : cut_worse) {
      lines.push_back(fmt::format(
          "a new break or recompile may cause the rest; `branchsmith graphs {}` says where and why",
          script));
    }
    totals += fmt::format(
        ", against torch {}: {}, {} inconclusive, {} better and {} the same, at a threshold of "
        "{:g}%",
        results.before.Fact("torch"),
        Counted(comparison->CountOf(bench::Outcome::kWorse), "regression"),
        comparison->CountOf(bench::Outcome::kInconclusive),
        comparison->CountOf(bench::Outcome::kBetter), comparison->CountOf(bench::Outcome::kSame),
        100 * results.rules.threshold);
  }
  lines.push_back(totals);
  return lines;
}

}  // namespace

std::string AmountText(const bench::Metric& metric, double value) {
  if (value == 0) return "0";
  const bool is_time = metric.IsTime();
  const Cells units = is_time ? Cells{"us", "ms", "s"} : Cells{"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (value *= is_time ? 1e6 : 1; value >= 999.5 && unit + 1 < units.size(); ++unit)
    value /= is_time ? 1000 : 1024;
  return fmt::format("{:.{}f} {}", value, value < 10 ? 2 : value < 100 ? 1 : 0, units[unit]);
}

std::string LabelOf(const bench::Row& row) {
  std::string label = row.name;
  std::ranges::replace(label, '_', ' ');
  return label;
}

std::string RowText(const bench::Row& row) {
  return fmt::format("{}: {}: {} went from {} to {}: {}{}{}", row.script, row.function,
                     LabelOf(row), SideText(row, row.before, row.before_ratio),
                     SideText(row, row.now, row.now_ratio), ChangeText(row),
                     row.phase.empty() ? "" : ", in " + row.phase,
                     row.note.empty() ? "" : "; " + row.note);
}

std::string BenchText(const BenchResults& results) {
  std::string text;
  for (const bench::Script& script : results.now.scripts) {
    for (const bench::Function& function : script.functions) {
      text += Printable(
                  fmt::format("{}: {}, backend {}", script.name, function.name, function.backend)) +
              "\n";
      std::vector<Cells> lines = CellsOf(results, script, function);
      if (results.comparison && !lines.empty())
        lines.insert(lines.begin(), {"", "before", "now", "change", ""});
      text += Aligned(lines) + "  " + CountsText(function) + "\n\n";
    }
  }
  for (const std::string& line : ClosingLines(results)) text += Printable(line) + "\n";
  return text;
}

std::string BenchMarkdown(const BenchResults& results) {
  const auto literal = [](const std::string& text) { return MarkdownLiteral(Printable(text)); };
  Cells closing = ClosingLines(results);
  std::string text = "### branchsmith bench\n\n" + literal(closing.back()) + "\n\n";
  closing.pop_back();
  text +=
      results.comparison
          ? "| function | metric | before | now | change | verdict |\n|---|---|---|---|---|---|\n"
          : "| function | metric | median | 95% interval | of which |\n|---|---|---|---|---|\n";
  for (const bench::Script& script : results.now.scripts) {
    for (const bench::Function& function : script.functions) {
      std::string name = literal(script.name + ": " + function.name);
      std::vector<Cells> lines = CellsOf(results, script, function);
      if (!results.comparison) lines.push_back({"counts", "", "", CountsText(function)});
      for (Cells& cells : lines) {
        const bool is_worse = cells.back().starts_with("regression");
        std::ranges::transform(cells, cells.begin(), literal);
        if (is_worse) cells.back() = "**" + cells.back() + "**";
        text += fmt::format("| {} | {} |\n", std::exchange(name, ""), fmt::join(cells, " | "));
      }
    }
  }
  text += "\n";
  for (const std::string& line : closing) text += "- " + literal(line) + "\n";
  return text;
}

}  // namespace branchsmith::report
