// Results for people.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "harness/triage/findings/results.h"

namespace branchsmith::report {

// The Python that the commands in findings name. That of an activated environment is just `python`.
void NameInterpreter(const fs::path& python);

// Control characters become spaces, so that a script's text cannot start a line or move the cursor.
std::string Printable(std::string text);
// For text that is already laid out: it keeps line feeds and tabs, and is valid in UTF-8 and XML.
std::string PrintableLines(const std::string& text);
std::string Shortened(const std::string& text, std::size_t length);
// "1 graph", "2 graphs"
std::string Counted(std::size_t count, std::string_view noun);
// The first few names, and then a count such as "and 3 more".
std::string Listed(const std::vector<std::string>& names);

// What was interpreted and what was split, a line each.
std::vector<std::string> WorkText(const protocol::BackendWork& work);

// "outputs[capture]: result has another value"
std::string Headline(const triage::Finding& finding);
// What follows the headline: the place, the inputs, both results and how to replay it.
std::vector<std::pair<std::string, std::string>> DetailsOf(const triage::Finding& finding);
std::string FindingText(const triage::Finding& finding);

// "the condition `if x.sum() > 0:` was never false"
std::string UnreachedText(const explore::Outcome& taken);
// What there is to say about a case besides its verdict and its findings, a line each.
std::vector<std::string> Remarks(const triage::Case& checked);
std::string CaseText(const triage::Case& checked);

// "300 programs (290 agree, 10 differ), 1500 graphs, 4 findings in 60 s with torch 2.14.1"
std::string TotalsText(const triage::Results& results);
std::string SummaryText(const triage::Results& results);

}  // namespace branchsmith::report
