// Results for people.
#pragma once

#include <string>
#include <vector>

#include "harness/triage/results.h"

namespace branchsmith::report {

// Control characters become spaces, so that a script's text cannot start a line or move the cursor.
std::string Printable(std::string text);

// "outputs[capture]: result has another value"
std::string Headline(const triage::Finding& finding);
// The headline, then the place, the inputs, both results and how to replay it.
std::string FindingText(const triage::Finding& finding);

// "the condition `if x.sum() > 0:` was never false"
std::string UnreachedText(const search::Outcome& taken);
// What there is to say about a case besides its verdict and its findings, a line each.
std::vector<std::string> Remarks(const triage::Case& checked);
std::string CaseText(const triage::Case& checked);

std::string SummaryText(const triage::Results& results);

}  // namespace branchsmith::report
