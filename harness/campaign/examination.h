// From a generated program that differs to a finding: a known cause is recognised by one more run,
// and a new one is reduced, confirmed and written out.
#pragma once

#include <optional>
#include <vector>

#include "harness/campaign/cause.h"
#include "harness/campaign/runner.h"

namespace branchsmith::campaign {

struct Suspect {
  [[nodiscard]] const oracles::Evidence& evidence() const {
    return trial.judgement.findings.front();
  }
  [[nodiscard]] bool IsUpstream() const;

  generators::Program program;
  triage::Trial trial;
  std::vector<triage::Rung> rungs;  // empty without triage
};

// Compiles the latest program of `trials` again, and compares how the two runs were captured.
std::optional<oracles::Evidence> CapturesUnsteadily(triage::Trials& trials,
                                                    const triage::Trial& first);

class Examination {
 public:
  Examination(const FuzzSettings& settings, pool::Worker& worker, Suspect suspect);

  // Whether the program agrees once what that cause needs has been taken out of it.
  bool IsExplainedBy(const Cause& known);
  // Shrinks the program, and says what is left.
  Cause Reduce();
  // Empty if the difference does not stand. Writes the finding's folder if it does.
  std::optional<triage::Finding> Confirm(const Cause& cause);
  // After Confirm, the trial that stands.
  [[nodiscard]] const triage::Trial& trial() const { return standing_; }

 private:
  // The backend of the earliest stage at which the program differs, which is also the quickest.
  [[nodiscard]] const std::string& EarliestBackend() const;
  std::optional<triage::Finding> Confirm(const Cause& cause, const generators::Program& program,
                                         const std::string& name);

  const FuzzSettings& settings_;
  Runner runner_;
  Suspect suspect_;
  std::optional<generators::Program> reduced_;
  triage::Trial standing_;
};

}  // namespace branchsmith::campaign
