// A program rewritten as the function `reproduce()`, which returns the value that differs.
#pragma once

#include <optional>
#include <string>

#include "harness/reduce/syntax.h"
#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

// A probe without the helpers of worker/standalone/reproducer.py. Nothing if it needs one.
std::optional<std::string> PlainProbe(std::string probe);

// Whether it is enough to run the program, since only the compiled side raises an error.
inline bool OnlyRaises(const oracles::Evidence& evidence) {
  const bool is_eager_fine = evidence.error_types.size() == 1 ||
                             (!evidence.error_types.empty() && evidence.error_types[0].empty());
  return evidence.symptom == oracles::Symptom::kDies || (evidence.IsError() && is_eager_fine);
}

// Its imports and that function. If the probed statement can run several times, `visit` says which
// of them is meant, from 1. Nothing if the call or the probe cannot be found in the source.
std::optional<std::string> ProbedProgram(const reduce::Syntax& program,
                                         const oracles::Evidence& evidence, const Trial& trial,
                                         const std::string& seeding, int visit);

}  // namespace branchsmith::triage
