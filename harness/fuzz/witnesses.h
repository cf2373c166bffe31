// Tells a backend's fault that is not about an operator. A trait is something that a graph can
// have, such as a write to an input. Its witnesses are the plainest programs that have it. If two
// witnesses with other operators both differ, then the trait is enough to show the fault.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "harness/fuzz/runner.h"

namespace branchsmith::fuzz {

// Thread-safe. Each witness is run once, when it is first needed.
class Witnesses {
 public:
  // The first of these traits that is enough by itself; empty if none is.
  std::string SufficientTrait(const triage::Words& traits, oracles::Symptom seen,
                              const FuzzSettings& settings, pool::Worker& worker);

 private:
  // How both programs of the witness differ, if they do.
  std::optional<oracles::Symptom> OutcomeOf(std::size_t witness, const FuzzSettings& settings,
                                            pool::Worker& worker);

  std::mutex mutex_;
  std::map<std::size_t, std::optional<oracles::Symptom>> outcomes_;
};

// Each program with its trait.
std::vector<std::pair<std::string, std::string>> WitnessPrograms(const std::string& device);

}  // namespace branchsmith::fuzz
