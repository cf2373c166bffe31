// A reproducer that is only the program and one comparison. It suits most findings.
#pragma once

#include <optional>
#include <string>

#include "harness/triage/trial/trial.h"

namespace branchsmith::triage {

struct ShortScripts {
  std::string repro;
  std::string for_issue;  // without the exit statuses, and with assert_close's own tolerances
};

// Nothing unless it has been seen to fail as it is, and to pass with nothing compiled.
std::optional<ShortScripts> ShortReproducer(const Finding& finding, const Trial& trial,
                                            pool::Worker& worker);

// Completes a program that defines `reproduce()` with a heading, and a comparison of that
// function's eager and compiled results. It is tried in `file`, and returned on the same terms as
// above.
std::optional<ShortScripts> Comparing(const std::string& program, const oracles::Evidence& evidence,
                                      const Trial& trial, const fs::path& file,
                                      pool::Worker& worker, std::optional<bool> needs_vectors = {});

}  // namespace branchsmith::triage
