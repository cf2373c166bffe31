// How much a finding hurts. docs/findings.md says what each level means.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/triage/findings/results.h"

namespace branchsmith::triage {

// The worst is first.
enum class Severity : std::uint8_t { kHigh, kMedium, kLoud, kLow };
BRANCHSMITH_NAMES(Severity, "high", "medium", "loud", "low")

Severity SeverityOf(const Finding& finding);

// Findings of one severity keep their order.
void PutWorstFirst(std::vector<Finding>& findings);

}  // namespace branchsmith::triage
