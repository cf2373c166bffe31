// Results for programs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/records.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::report {

Json JsonOf(const triage::Results& results);

struct JunitCase {
  std::string name;
  double seconds = 0;
  std::string problem;  // "failure", "error" or "skipped"; empty for a pass
  std::string type;
  std::string message;
  std::string text;
};

std::string JunitOf(const std::vector<JunitCase>& cases, double seconds);
// One test case per script, or per cell of a sweep.
std::string JunitOf(const triage::Results& results);

// Workflow commands that put the findings on their source lines.
std::string GithubAnnotations(const triage::Results& results);
// Markdown for the job's summary page.
std::string GithubSummary(const triage::Results& results);
// Does nothing outside GitHub Actions.
void AddToGithubSummary(const std::string& markdown);
// With character references, which neither Markdown nor HTML reads as markup.
std::string MarkdownLiteral(std::string_view text);

}  // namespace branchsmith::report
