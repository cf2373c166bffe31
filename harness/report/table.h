// The conformance table in each kind of report. Several backends stand side by side in each cell.
#pragma once

#include <string>
#include <vector>

#include "harness/report/formats.h"
#include "harness/report/markup.h"
#include "harness/triage/findings/table.h"

namespace branchsmith::report {

// Of a long table, only the rows with a difference, and the totals.
std::string TableText(const std::vector<triage::Cell>& table);
// One test case for each cell, and one for each finding that belongs to none.
std::vector<JunitCase> JunitCasesOf(const std::vector<triage::Cell>& table,
                                    const std::vector<triage::Finding>& findings);
void AddTable(Element section, const std::vector<triage::Cell>& table);

}  // namespace branchsmith::report
