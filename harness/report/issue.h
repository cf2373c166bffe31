// A finding as Markdown that can be pasted into a bug tracker.
#pragma once

#include <map>
#include <string>

#include "harness/triage/findings/results.h"

namespace branchsmith::report {

std::string IssueText(const triage::Finding& finding,
                      const std::map<std::string, std::string>& environment);

}  // namespace branchsmith::report
