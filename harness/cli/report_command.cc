#include <ranges>
#include <set>

#include "harness/bench/history.h"
#include "harness/cli/options.h"
#include "harness/error.h"
#include "harness/failed_writes.h"
#include "harness/records.h"
#include "harness/report/console.h"
#include "harness/report/formats.h"
#include "harness/report/page.h"
#include "harness/report/text.h"
#include "harness/store/check_results.h"
#include "harness/store/history.h"

namespace branchsmith::cli {
namespace {

report::Progress ProgressOf(const store::History& history) {
  report::Progress progress;
  std::set<std::uint32_t> lines;
  for (const store::Program& program : history.programs) {
    lines.insert(program.lines.begin(), program.lines.end());
    if (!program.lines.empty()) progress.lines.push_back({program.at, lines.size()});
  }
  std::set<std::string> ids;
  for (const store::Entry& entry : history.entries) {
    if (ids.insert(entry.finding.id).second) progress.findings.push_back({entry.at, ids.size()});
  }
  return progress;
}

}  // namespace

int RunReport(const Options& options) {
  const fs::path folder = options.paths.front();
  const store::History history(folder);
  const std::optional<triage::Results> checked = store::LoadChecked(folder);
  const std::vector<bench::Measurement> benchmarks = bench::ReadHistory(folder);
  if (history.runs.empty() && !checked && benchmarks.empty())
    throw Error("there are no results of fuzz, sweep, check or bench in " + folder.string());
  std::vector<triage::Results> parts;
  if (!history.runs.empty()) parts.push_back(history.Results(folder, KnownOf(options)));
  if (checked) parts.push_back(*checked);

  fs::path page = options.written.empty() ? folder : fs::path(options.written);
  if (fs::is_directory(page)) page /= "report.html";
  const std::string html = report::PageOf(parts, ProgressOf(history), benchmarks);
  const bool is_written = TryWriting([&] { WriteFile(page, html); });
  report::Console console(options.json);
  if (is_written) {
    console.Print(report::Printable("wrote " + page.string()) + "\n");
  } else {
    for (const triage::Results& part : parts) console.Print(report::SummaryText(part));
  }
  if (!options.json) return 0;
  triage::Results all = parts.empty() ? triage::Results() : parts.front();
  for (const triage::Results& more : parts | std::views::drop(1)) {
    all.cases.insert(all.cases.end(), more.cases.begin(), more.cases.end());
    all.findings.insert(all.findings.end(), more.findings.begin(), more.findings.end());
  }
  Json json = report::JsonOf(all);
  json["report"] = is_written ? Json(page.string()) : Json();
  report::PrintJson(json);
  return 0;
}

}  // namespace branchsmith::cli
