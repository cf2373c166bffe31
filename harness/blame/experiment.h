// Runs changed programs, to see whether they still show one difference.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/triage/trial/trial.h"

namespace branchsmith::blame {

// Python that switches something off, to be run before the first compiled call.
struct Switch {
  std::vector<std::string> imports;  // modules
  std::string code;
};

// The module to import for a line such as `torch._inductor.config.freezing = True`.
inline std::string ConfigOf(const std::string& code) {
  const std::size_t begin = code.find("torch._");
  const std::size_t end = code.find(".config", begin);
  return end == std::string::npos ? "torch" : code.substr(begin, end - begin) + ".config";
}

enum class Answer : std::uint8_t { kShows, kAgrees, kOther };

class Experiment {
 public:
  // The programs are run as `settings` say, and as if they lay where its script does.
  Experiment(triage::Trials& trials, triage::TrialSettings settings, oracles::Evidence evidence);

  Answer Ask(const std::string& program);
  // Writes the program to a file, and says how to run that.
  protocol::ScriptRun RunOf(const std::string& program);

  [[nodiscard]] const triage::Trial& latest() const { return latest_; }
  [[nodiscard]] pool::Worker& worker() const { return trials_.worker(); }

 private:
  [[nodiscard]] bool IsAlike(const oracles::Evidence& other) const;

  triage::Trials& trials_;
  triage::TrialSettings settings_;
  oracles::Evidence evidence_;
  triage::Trial latest_;
};

}  // namespace branchsmith::blame
