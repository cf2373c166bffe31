// Checks one brought script, from its first run to its findings' reproducers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/files.h"
#include "harness/pool/worker.h"
#include "harness/triage/known.h"

namespace branchsmith::gate {

struct Script {
  std::string name;  // as the user gave it
  fs::path path;     // absolute; empty for a module
  std::string module;
  // What its capture is held to.
  std::optional<std::vector<oracles::Profile>> baseline;
};

struct CheckSettings {
  std::vector<std::string> arguments;
  std::string backend;
  double timeout = 0;
  bool explores = false;
  bool profiles = false;   // fill in Case::functions
  bool is_corpus = false;  // its findings are expected, so they are neither recognised nor traced
  fs::path out;
  const triage::KnownList& known;
};

triage::Case Check(const Script& script, const CheckSettings& settings, pool::Worker& worker);

// The files themselves and the scripts anywhere below the folders, except in `out`.
// Throws Error for a path that is missing or holds none.
std::vector<Script> FindScripts(const std::vector<std::string>& paths, const fs::path& out);

}  // namespace branchsmith::gate
