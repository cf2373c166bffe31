#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <string_view>

#include "harness/files.h"
#include "harness/report/formats.h"
#include "harness/report/text.h"
#include "harness/strings.h"

namespace branchsmith::report {
namespace {

// GitHub drops a summary of more than 1 MiB.
constexpr std::size_t kLongestSummary = 900'000;

std::string PercentEscaped(const std::string& text, std::string_view special) {
  return Escaped(PrintableLines(text), special, [](int c) { return fmt::format("%{:02X}", c); });
}

std::string Annotation(std::string_view level, const std::string& file, int line,
                       std::string_view title, const std::string& lines) {
  const char* const workspace = std::getenv("GITHUB_WORKSPACE");
  const std::string path = fs::proximate(file, workspace != nullptr ? workspace : ".");
  constexpr std::string_view kInProperty = "%:,";
  return fmt::format("::{} file={},line={},title={}::{}\n", level,
                     PercentEscaped(Printable(path), kInProperty), std::max(line, 1),
                     PercentEscaped(Printable(std::string(title)), kInProperty),
                     PercentEscaped(lines, "%\n"));
}

}  // namespace

std::string MarkdownLiteral(std::string_view text) {
  return Escaped(PrintableLines(std::string(text)), "&<>|`*_[]\\~$@#:!",
                 [](int c) { return fmt::format("&#{};", c); });
}

void AddToGithubSummary(const std::string& markdown) {
  const char* const page = std::getenv("GITHUB_STEP_SUMMARY");
  if (page != nullptr && *page != '\0') std::ofstream(page, std::ios::app) << markdown;
}

std::string GithubAnnotations(const triage::Results& results) {
  std::string commands;
  for (const triage::Finding& finding : results.findings) {
    const oracles::Site& site = finding.evidence.site;
    commands +=
        Annotation(finding.fails ? "error" : "notice", site.line > 0 ? site.file : finding.script,
                   site.line, Headline(finding), FindingText(finding));
  }
  if (results.is_campaign) return commands;
  for (const triage::Case& checked : results.cases) {
    if (!checked.why.empty())
      commands +=
          Annotation("error", checked.path, 1, NameOf(checked.verdict), Printable(checked.why));
    for (const std::string& note : checked.notes)
      commands += Annotation("warning", checked.path, 1, "branchsmith", Printable(note));
    for (const explore::Outcome& taken : checked.unreached) {
      commands += Annotation("notice", taken.file, taken.line, "unreached branch",
                             Printable(UnreachedText(taken)));
    }
  }
  return commands;
}

std::string GithubSummary(const triage::Results& results) {
  std::string page =
      "## branchsmith\n\n<pre>" + MarkdownLiteral(SummaryText(results)) + "</pre>\n\n";
  for (const triage::Finding& finding : results.findings) {
    if (page.size() < kLongestSummary)
      page += "<pre>" + MarkdownLiteral(FindingText(finding)) + "</pre>\n\n";
  }
  if (results.is_campaign) return page;
  page += "| script | verdict | graphs | remarks |\n|---|---|---|---|\n";
  for (const triage::Case& checked : results.cases) {
    if (page.size() > kLongestSummary) return page + "\nThe log has the rest.\n";
    std::string remarks = MarkdownLiteral(Printable(checked.why));
    for (const std::string& line : Remarks(checked))
      remarks += (remarks.empty() ? "" : "<br>") + MarkdownLiteral(line);
    page += fmt::format("| {} | {} | {} | {} |\n", MarkdownLiteral(Printable(checked.path)),
                        NameOf(checked.verdict), checked.graphs, remarks);
  }
  return page + "\n";
}

}  // namespace branchsmith::report
