#include "harness/report/page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "generators/strings.h"
#include "harness/reduce/script.h"
#include "harness/report/markup.h"
#include "harness/report/table.h"
#include "harness/report/text.h"

namespace branchsmith::report {
namespace {

using triage::Finding;
using triage::Verdict;

constexpr std::size_t kOpenFindings = 3;
// Of a long script, on each side of the call.
constexpr int kShownLines = 150;

void AddCode(Element parent, const Finding& finding) {
  const std::vector<std::string_view> lines = generators::Split(finding.source, '\n');
  const bool is_own_line =
      fs::path(finding.evidence.site.file).filename() == fs::path(finding.script).filename();
  const int marked = is_own_line ? finding.evidence.site.line : 0;
  const int first = std::max(1, marked - kShownLines);
  const int last = std::min<int>(std::ssize(lines) - (finding.source.ends_with('\n') ? 1 : 0),
                                 marked + kShownLines);
  const Element list = Add(parent, "ol", {{"class", "code"}, {"start", std::to_string(first)}});
  for (int number = first; number <= last; ++number)
    Add(list, "li", {{"class", number == marked ? "marked" : ""}}, std::string(lines[number - 1]));
}

void AddDetails(Element cell, const Finding& finding) {
  const Element stages = Add(cell, "p", {{"class", "stages"}});
  for (const triage::StageRun& stage_run : finding.stages) {
    Add(stages, "span", {{"class", stage_run.differs ? "tag new" : "tag agree"}},
        fmt::format("{} ({}) {}", NameOf(stage_run.stage), stage_run.backend,
                    stage_run.differs ? "differs" : "does not"));
  }
  if (!finding.source.empty()) AddCode(cell, finding);
  const Element sides = Add(cell, "div", {{"class", "sides"}});
  const Element facts = Add(cell, "dl");
  for (const auto& [label, value] : DetailsOf(finding)) {
    if (label == "eager" || label == "compiled" || label == "baseline" || label == "now") {
      const Element side = Add(sides, "div");
      Add(side, "h4", {}, label);
      Add(side, "pre", {}, value);
    } else if (label != "stages") {
      Add(facts, "dt", {}, label);
      Add(facts, "dd", {}, value);
    }
  }
  if (!finding.evidence.traceback.empty()) Add(cell, "pre", {}, finding.evidence.traceback);
  if (finding.known.link.starts_with("https://")) {
    Add(facts, "dt", {}, "report");
    Add(Add(facts, "dd"), "a", {{"href", finding.known.link}}, finding.known.link);
  }
  AddFrames(cell, finding);
}

void AddFindings(Element section, std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::fails);
  const Element filters = Add(section, "p", {{"class", "filters"}});
  Add(filters, "input",
      {{"type", "search"}, {"placeholder", "Filter by any text"}, {"aria-label", "Filter"}});
  for (const char* column : {"status", "stage", "oracle"})
    Add(Add(filters, "select", {{"name", column}, {"aria-label", column}}), "option",
        {{"value", ""}}, fmt::format("any {}", column));
  Add(filters, "output");
  const Element table = Add(section, "table", {{"class", "findings"}});
  const Element head = Add(Add(table, "thead"), "tr");
  for (const char* column : {"id", "status", "stage", "oracle", "finding", "programs", "lines"})
    Add(Add(head, "th"), "button", {}, column);
  for (const Finding& finding : findings) {
    const std::string status(NameOf(finding.NoveltyOf()));
    const Element body = Add(table, "tbody",
                             {{"id", "finding-" + finding.id},
                              {"data-status", status},
                              {"data-stage", NameOf(finding.stage)},
                              {"data-oracle", finding.evidence.oracle},
                              {"class", findings.size() <= kOpenFindings ? "open" : ""}});
    const Element row = Add(body, "tr", {{"class", "summary"}});
    Add(row, "td", {{"class", "code"}}, finding.id);
    Add(Add(row, "td"), "span", {{"class", finding.fails ? "tag new" : "tag"}}, status);
    Add(row, "td", {}, NameOf(finding.stage));
    Add(row, "td", {}, finding.evidence.oracle);
    const bool has_better_title = !finding.known.name.empty() && finding.known.name != finding.id;
    Add(Add(row, "td"), "button", {}, has_better_title ? finding.known.title : finding.Title());
    Add(row, "td", {}, std::to_string(finding.programs));
    Add(row, "td", {}, std::to_string(reduce::CountLines(finding.source)));
    AddDetails(Add(Add(body, "tr", {{"class", "details"}}), "td", {{"colspan", "7"}}), finding);
  }
}

void AddScripts(Element section, const std::vector<triage::Case>& cases) {
  Add(section, "h3", {}, "Scripts");
  const Element table = Add(section, "table");
  const Element head = Add(table, "tr");
  for (const char* column : {"script", "verdict", "calls", "graphs", "remarks"})
    Add(head, "th", {}, column);
  for (const triage::Case& checked : cases) {
    const Element row = Add(table, "tr");
    Add(row, "td", {{"class", "code"}}, checked.path);
    Add(Add(row, "td"), "span",
        {{"class", checked.verdict == Verdict::kAgree ? "tag agree" : "tag new"}},
        std::string(NameOf(checked.verdict)));
    Add(row, "td", {}, std::to_string(checked.calls));
    Add(row, "td", {}, std::to_string(checked.graphs));
    const Element remarks = Add(row, "td", {}, Printable(checked.why));
    for (const std::string& line : Remarks(checked)) Add(remarks, "div", {}, line);
  }
}

void AddSection(Element main, const triage::Results& results, const Progress& progress) {
  const Element section = Add(main, "section");
  Add(section, "h2", {}, results.is_campaign ? "Campaign" : "Check");
  Add(section, "p", {}, TotalsText(results));
  if (results.is_unfinished)
    Add(section, "p", {},
        "A run is still under way or was cut off. Differences that wait for triage are not "
        "counted.");
  std::string environment;
  for (const auto& [name, value] : results.environment)
    environment += fmt::format("{}{} {}", environment.empty() ? "" : ", ", name, value);
  Add(section, "p", {{"class", "faint"}}, environment);
  if (results.is_campaign) {
    for (const std::string& line : WorkText(results.BackendWork())) Add(section, "p", {}, line);
    AddTable(section, TableOf(results));
    const Element plots = Add(section, "div", {{"class", "sides"}});
    if (results.planned.empty())
      AddPlot(plots, "Lines of the compiler reached", progress.lines, results.seconds);
    AddPlot(plots, "Distinct findings", progress.findings, results.seconds);
  }
  Add(section, "h3", {}, results.findings.empty() ? "No findings" : "Findings");
  if (!results.findings.empty()) AddFindings(section, results.findings);
  if (!results.fixed.empty()) {
    Add(section, "h3", {}, "Fixed");
    const Element list = Add(section, "ul");
    for (const triage::Recognition& bug : results.fixed)
      Add(list, "li", {}, fmt::format("{} ({})", bug.title, bug.name));
  }
  if (const auto declined = results.Declined(); !declined.empty()) {
    Add(section, "h3", {}, "Declined by the backend");
    const Element list = Add(section, "ul");
    for (const auto& [reason, count] : declined)
      Add(list, "li", {}, fmt::format("{} ({})", reason, count));
  }
  if (const auto reached = ReachedBy(results); results.is_campaign && !reached.empty()) {
    const Element details = Add(section, "details");
    Add(details, "summary", {}, Counted(reached.size(), "operator") + " reached the backend");
    for (const auto& [name, dtypes] : reached)
      Add(details, "div", {{"class", "code"}},
          fmt::format("{}: {}", name, fmt::join(dtypes, ", ")));
  }
  if (!results.is_campaign) AddScripts(section, results.cases);
}

}  // namespace

std::string PageOf(const std::vector<triage::Results>& parts, const Progress& progress,
                   const std::vector<bench::Measurement>& benchmarks) {
  pugi::xml_document document;
  const Element main = Add(document, "main");
  Add(main, "h1", {}, "branchsmith report");
  for (const triage::Results& results : parts) AddSection(main, results, progress);
  AddTrends(main, benchmarks);
  std::ostringstream body;
  main.print(body, "", pugi::format_raw | pugi::format_no_empty_element_tags);
  const fs::path assets = PackageFolder() / "page";
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>branchsmith report</title>\n<style>\n{}</style>\n</head>\n<body>\n{}\n"
      "<script>\n{}</script>\n</body>\n</html>\n",
      ReadFile(assets / "style.css"), body.str(), ReadFile(assets / "behaviour.js"));
}

}  // namespace branchsmith::report
