// The `breaks` and `guards` oracles for the user's own scripts: capture must not get worse than a
// baseline.
#pragma once

#include <string>
#include <vector>

#include "oracles/evidence.h"
#include "oracles/fields.h"
#include "oracles/trace/capture.h"

namespace branchsmith::oracles {

// How one compiled function was captured. Holds no line numbers, so that moving code changes
// nothing.
struct Profile {
  std::string name;
  int graphs = 0;
  std::vector<std::string> breaks;  // each sorted
  std::vector<std::string> fallbacks;
  std::vector<std::string> recompiles;
  int captured_percent = 100;  // of eager's operations
  bool hits_recompile_limit = false;
  BRANCHSMITH_FIELDS(name, graphs, breaks, fallbacks, recompiles, captured_percent,
                     hits_recompile_limit)
  bool operator==(const Profile&) const = default;
};

std::vector<Profile> Profiles(const std::vector<Frame>& frames,
                              const std::vector<FunctionTotals>& eager,
                              const std::vector<FunctionTotals>& compiled);

struct Movement {
  std::vector<Evidence> worse;
  std::vector<std::string> notes;  // what is better, or only different
};

// A function that the baseline lacks may have no breaks, fallbacks or recompiles.
Movement CompareProfiles(const std::vector<Profile>& baseline, const std::vector<Profile>& now,
                         const std::vector<Frame>& frames, bool must_keep_functions = false);

}  // namespace branchsmith::oracles
