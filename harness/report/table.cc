#include "harness/report/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/strings.h"

namespace branchsmith::report {
namespace {

using triage::Cell;
using triage::CellVerdict;

constexpr std::size_t kMostRowsInFull = 40;
// By verdict.
constexpr std::string_view kMarks = "_?-e.X";
constexpr auto kByImportance =
    std::to_array({CellVerdict::kAgree, CellVerdict::kDiffer, CellVerdict::kDeclined,
                   CellVerdict::kFellBack, CellVerdict::kInconclusive, CellVerdict::kNotRun});

std::string MarkOf(CellVerdict verdict) { return {kMarks[static_cast<int>(verdict)]}; }

struct Grid {
  explicit Grid(const std::vector<Cell>& table) {
    for (const Cell& cell : table) {
      backends.insert(cell.backend);
      rows[cell.name].push_back(&cell);
    }
    for (const char* dtype : triage::kSweptDtypes) {
      if (std::ranges::count(table, dtype, &Cell::dtype) > 0) dtypes.emplace_back(dtype);
    }
  }

  static const Cell* Find(const std::vector<const Cell*>& row, const std::string& dtype,
                          const std::string& backend) {
    const auto found = std::ranges::find_if(
        row, [&](const Cell* each) { return each->dtype == dtype && each->backend == backend; });
    return found == row.end() ? nullptr : *found;
  }

  std::set<std::string> backends;
  std::vector<std::string> dtypes;
  std::map<std::string, std::vector<const Cell*>> rows;
};

std::string Abbreviated(std::string dtype) {
  for (const auto& [word, letter] :
       {std::pair("float", "f"), {"uint", "u"}, {"int", "i"}, {"complex", "c"}})
    dtype = ReplaceAll(std::move(dtype), word, letter);
  return dtype;
}

std::string TotalsOf(const std::vector<Cell>& table, const std::string& backend) {
  std::vector<std::string> totals;
  for (const CellVerdict verdict : kByImportance) {
    const auto count = std::ranges::count_if(table, [&](const Cell& each) {
      return each.backend == backend && each.verdict == verdict;
    });
    if (count > 0) totals.push_back(fmt::format("{} {}", count, NameOf(verdict)));
  }
  return fmt::format("cells of {}: {}", backend, fmt::join(totals, ", "));
}

std::string Legend(const Grid& grid) {
  std::vector<std::string> marks;
  marks.reserve(kByImportance.size());
  for (const CellVerdict verdict : kByImportance)
    marks.push_back(MarkOf(verdict) + " " + NameOf(verdict));
  const std::string order = fmt::format("; each cell has {}", fmt::join(grid.backends, ", then "));
  return fmt::format("{}{}", fmt::join(marks, ", "), grid.backends.size() > 1 ? order : "");
}

std::string RowText(const Grid& grid, const std::vector<const Cell*>& row) {
  std::string text;
  std::set<std::string> ids;
  for (const std::string& dtype : grid.dtypes) {
    std::string marks;
    for (const std::string& backend : grid.backends) {
      const Cell* const cell = Grid::Find(row, dtype, backend);
      marks += cell == nullptr ? " " : MarkOf(cell->verdict);
      if (cell != nullptr) ids.insert(cell->findings.begin(), cell->findings.end());
    }
    text += fmt::format("{:<5}", marks);
  }
  text += fmt::format("{}", fmt::join(ids, " "));
  return text.erase(text.find_last_not_of(' ') + 1);
}

std::string CellText(const Cell& cell) {
  std::string text = fmt::format("{} on {} with {}: {}, {}", cell.name, cell.dtype, cell.backend,
                                 NameOf(cell.verdict), Counted(cell.cases, "case"));
  if (!cell.why.empty()) text += "; " + cell.why;
  for (const std::string& id : cell.findings) {
    const fs::path program = triage::ProgramOfCell({.name = cell.name, .dtype = cell.dtype});
    text += fmt::format("; findings/{}/{}", id, program.string());
  }
  if (!cell.waiting.empty()) text += "; waits for triage: unconfirmed/" + *cell.waiting.begin();
  return text;
}

}  // namespace

std::string TableText(const std::vector<Cell>& table) {
  if (table.empty()) return "";
  Grid grid(table);
  const std::size_t operators = grid.rows.size();
  std::erase_if(grid.rows, [&](const auto& row) {
    return operators > kMostRowsInFull &&
           std::ranges::count(row.second, CellVerdict::kDiffer, &Cell::verdict) == 0;
  });
  std::size_t width = 0;
  for (const auto& [name, row] : grid.rows) width = std::max(width, name.size() + 2);
  std::string text;
  if (!grid.rows.empty()) {
    text = std::string(width, ' ');
    for (const std::string& dtype : grid.dtypes) text += fmt::format("{:<5}", Abbreviated(dtype));
    text.erase(text.find_last_not_of(' ') + 1) += "\n";
    for (const auto& [name, row] : grid.rows)
      text += Printable(fmt::format("{:<{}}{}", name, width, RowText(grid, row))) + "\n";
    text += Printable(Legend(grid)) + "\n";
  }
  if (grid.rows.size() < operators) {
    const bool have_all_run = std::ranges::count(table, CellVerdict::kNotRun, &Cell::verdict) == 0;
    text += fmt::format(
        "{} {} are left out; `branchsmith report` has them\n",
        Counted(operators - grid.rows.size(), "operator"),
        have_all_run ? "without a difference" : "that have not run or show no difference");
  }
  for (const std::string& backend : grid.backends)
    text += Printable(TotalsOf(table, backend)) + "\n";
  return text;
}

std::vector<JunitCase> JunitCasesOf(const std::vector<Cell>& table,
                                    const std::vector<triage::Finding>& findings) {
  std::vector<JunitCase> cases;
  std::set<std::string> in_cells;
  for (const Cell& cell : table) {
    JunitCase test{.name = fmt::format("{}[{}]", cell.name, cell.dtype),
                   .type = NameOf(cell.verdict),
                   .message = cell.why,
                   .text = CellText(cell) + "\n"};
    if (cell.verdict != CellVerdict::kAgree) test.problem = "skipped";
    for (const triage::Finding& finding : findings) {
      const bool is_regression =
          finding.is_ratchet && finding.evidence.path == cell.name + " on " + cell.dtype;
      if (!cell.findings.contains(finding.id) && !is_regression) continue;
      in_cells.insert(finding.id);
      test.text += "\n" + FindingText(finding);
      if (test.problem != "failure") test.message = Headline(finding);
      if (finding.fails) test.problem = "failure";
    }
    if (test.problem != "failure" && !cell.waiting.empty()) test.problem = "error";
    cases.push_back(std::move(test));
  }
  for (const triage::Finding& finding : findings) {
    if (in_cells.contains(finding.id)) continue;
    cases.push_back({.name = "finding " + finding.id,
                     .problem = finding.fails ? "failure" : "skipped",
                     .type = NameOf(CellVerdict::kDiffer),
                     .message = Headline(finding),
                     .text = FindingText(finding)});
  }
  return cases;
}

void AddTable(Element section, const std::vector<Cell>& table) {
  if (table.empty()) return;
  const Grid grid(table);
  Add(section, "h3", {}, "Operators");
  for (const std::string& backend : grid.backends) Add(section, "p", {}, TotalsOf(table, backend));
  Add(section, "p", {{"class", "faint"}}, Legend(grid));
  const Element element =
      Add(Add(section, "div", {{"class", "scrolled"}}), "table", {{"class", "operators"}});
  const Element head = Add(element, "tr");
  Add(head, "th", {}, "operator");
  for (const std::string& dtype : grid.dtypes) Add(head, "th", {}, dtype);
  for (const auto& [name, row] : grid.rows) {
    const Element line = Add(element, "tr");
    Add(line, "td", {{"class", "code"}}, name);
    for (const std::string& dtype : grid.dtypes) {
      const Element place = Add(line, "td");
      for (const std::string& backend : grid.backends) {
        const Cell* const cell = Grid::Find(row, dtype, backend);
        if (cell == nullptr) continue;
        Element mark =
            Add(place, "a", {{"class", NameOf(cell->verdict)}, {"title", CellText(*cell)}},
                MarkOf(cell->verdict));
        if (!cell->findings.empty())
          mark.append_attribute("href") = ("#finding-" + *cell->findings.begin()).c_str();
      }
    }
  }
}

}  // namespace branchsmith::report
