#include "harness/triage/findings/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

namespace branchsmith::triage {
namespace {

const protocol::GraphRun* FindFallback(const Case& judged) {
  for (const protocol::GraphRun& run : judged.backend_work.graph_runs) {
    if (run.by != protocol::RunBy::kBackend) return &run;
  }
  return nullptr;
}

std::string WhyNotJudged(const Case& judged) {
  if (judged.IsDeclined()) return judged.declined;
  if (judged.swept.is_uncaptured) return "Dynamo does not capture it";
  const protocol::GraphRun* const fallback = FindFallback(judged);
  if (fallback == nullptr) return judged.why;
  if (fallback->by == protocol::RunBy::kInductor) return "Inductor ran it";
  return fallback->kernels.empty()
             ? "eager ran it"
             : fmt::format("eager ran {}", fmt::join(fallback->kernels, ", "));
}

// Dynamo raises most errors itself, which says nothing about the backend.
bool IsOnlyAnError(const Case& judged) {
  return judged.swept.form == "error" && judged.verdict != Verdict::kDiffer;
}

}  // namespace

bool JudgesBackend(const Case& judged) {
  return CellVerdictOf(judged) >= CellVerdict::kAgree && !IsOnlyAnError(judged);
}

fs::path ProgramOfCell(const Swept& swept) {
  return fs::path("cells") / fmt::format("{}_{}.py", swept.name, swept.dtype);
}

CellVerdict CellVerdictOf(const Case& judged) {
  if (judged.verdict == Verdict::kDiffer) return CellVerdict::kDiffer;
  if (judged.IsDeclined()) return CellVerdict::kDeclined;
  if (judged.swept.is_uncaptured || FindFallback(judged) != nullptr ||
      judged.backend_work.idle_runs > 0)
    return CellVerdict::kFellBack;
  return judged.verdict == Verdict::kAgree ? CellVerdict::kAgree : CellVerdict::kInconclusive;
}

std::vector<Cell> TableOf(const Results& results) {
  std::map<std::tuple<std::string, std::ptrdiff_t, std::string>, Cell> cells;
  const auto cell_at = [&](const std::string& backend, const std::string& name,
                           const std::string& dtype) -> Cell& {
    const auto column = std::ranges::find(kSweptDtypes, dtype) - kSweptDtypes.begin();
    return cells.try_emplace({name, column, backend}, Cell{backend, name, dtype}).first->second;
  };
  for (const auto& [backend, rows] : results.planned) {
    for (const auto& [name, dtypes] : rows) {
      for (const std::string& dtype : dtypes) cell_at(backend, name, dtype);
    }
  }
  for (const Case& judged : results.cases) {
    const Swept& swept = judged.swept;
    if (swept.name.empty()) continue;
    Cell& cell = cell_at(swept.backend, swept.name, swept.dtype);
    const CellVerdict verdict = CellVerdictOf(judged);
    cell.cases += swept.samples;
    cell.by_verdict[NameOf(verdict)] += swept.samples;
    cell.forms.insert(swept.form);
    cell.entries.insert(swept.entry);
    if (!judged.finding.empty()) cell.findings.insert(judged.finding);
    if (verdict == CellVerdict::kDiffer && judged.finding.empty() && !swept.is_upstream)
      cell.waiting.insert(judged.path);
    if (verdict <= cell.verdict || IsOnlyAnError(judged)) continue;
    cell.verdict = verdict;
    cell.why = verdict >= CellVerdict::kAgree ? "" : WhyNotJudged(judged);
  }
  std::vector<Cell> table;
  table.reserve(cells.size());
  for (auto& [place, cell] : cells) table.push_back(std::move(cell));
  return table;
}

std::map<std::string, std::set<std::string>> ReachedBy(const Results& results) {
  std::map<std::string, std::set<std::string>> reached;
  for (const Case& judged : results.cases) {
    if (!judged.swept.name.empty() || CellVerdictOf(judged) < CellVerdict::kAgree) continue;
    for (const std::string& each : judged.backend_work.offered)
      reached[each.substr(0, each.find(' '))].insert(each.substr(each.find(' ') + 1));
  }
  return reached;
}

}  // namespace branchsmith::triage
