// A finding as one Python file that needs only torch and the backend.
#pragma once

#include <string>

#include "harness/files.h"
#include "harness/triage/trial.h"

namespace branchsmith::triage {

// Python source for exactly this text.
std::string PythonLiteral(const std::string& text);

// Writes `out`/findings/ID/repro.py and sets `finding.repro`. With `verify`, runs it, and says in
// `finding.remark` if it does not fail.
void WriteReproducer(Finding& finding, const Trial& trial, const fs::path& out,
                     pool::Worker& worker, bool verify);

}  // namespace branchsmith::triage
