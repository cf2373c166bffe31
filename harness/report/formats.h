// Results for programs.
#pragma once

#include <string>

#include "harness/triage/results.h"

namespace branchsmith::report {

std::string JsonOf(const triage::Results& results);

// One test case per script.
std::string JunitOf(const triage::Results& results);

// Workflow commands that put the findings on their source lines.
std::string GithubAnnotations(const triage::Results& results);
// Markdown for the job's summary page.
std::string GithubSummary(const triage::Results& results);

}  // namespace branchsmith::report
