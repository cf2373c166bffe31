// The scripts that a command line names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/files.h"
#include "oracles/ratchet.h"

namespace branchsmith {

struct Script {
  std::string name;  // as the user gave it
  fs::path path;     // absolute; empty for a module
  std::string module;
  // Its entry in the --baseline file, if one is given.
  std::optional<std::vector<oracles::Profile>> baseline;
  std::string name_in_baseline;
  bool must_keep_functions = false;  // each one in its baseline has to stay compiled
};

// The files themselves and the scripts anywhere below the folders, except in `out`.
// Throws Error for a path that is missing or holds none.
std::vector<Script> FindScripts(const std::vector<std::string>& paths, const fs::path& out);

}  // namespace branchsmith
