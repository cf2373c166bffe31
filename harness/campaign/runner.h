// Runs generated programs on one worker.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "generators/policy.h"
#include "harness/files.h"
#include "harness/triage/trial.h"

namespace branchsmith::campaign {

struct FuzzSettings {
  std::uint64_t seed = 0;
  std::string backend;
  generators::Policy policy;
  double timeout = 0;
  bool triages = true;
  fs::path out;
};

class Runner {
 public:
  Runner(const FuzzSettings& settings, pool::Worker& worker)
      : settings_(settings), trials_(worker) {}

  // Writes the program to `name` in the worker's folder, and compares it in the warm child.
  triage::Trial Run(const generators::Program& program, const std::string& backend,
                    const std::string& name = "program.py", const std::string& coverage = "");
  // The same for a program whose trial another worker has run.
  triage::Trial Resume(const generators::Program& program, const std::string& name,
                       triage::Trial trial);
  // For more trials of the latest program.
  triage::Trials& trials() { return trials_; }

 private:
  pool::Request Write(const generators::Program& program, const std::string& name);

  const FuzzSettings& settings_;
  triage::Trials trials_;
};

}  // namespace branchsmith::campaign
