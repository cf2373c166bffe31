// From a generated program that differs to a finding: a repeat is recognised by one more run, and
// anything else is reduced, located and confirmed.
#pragma once

#include <optional>
#include <vector>

#include "harness/fuzz/runner.h"
#include "harness/store/history.h"
#include "harness/triage/cause/reduction.h"

namespace branchsmith::fuzz {

struct Suspect {
  [[nodiscard]] const oracles::Evidence& evidence() const {
    return trial.judgement.findings.front();
  }

  generators::Program program;
  triage::Trial trial;
  std::vector<triage::StageRun> stages;  // empty without triage
  triage::Cause cause;                   // not reduced
};

// Compiles the latest program of `trials` again, and compares how the two runs were captured.
std::optional<oracles::Evidence> CapturesUnsteadily(triage::Trials& trials,
                                                    const triage::Trial& first);

// Whether a stored finding's program now agrees, or is declined.
bool IsFixed(const store::Entry& entry, const FuzzSettings& settings, pool::Worker& worker);

class ProgramTriage {
 public:
  ProgramTriage(const FuzzSettings& settings, pool::Worker& worker, const Suspect& suspect);

  // For a cause that may explain it: whether the program agrees once what that needs is taken out.
  // Unless `is_doubted`, an error's message is enough.
  bool IsExplainedBy(const triage::Cause& cause, bool is_doubted);
  // Returns what is left, as a finding that is not confirmed.
  triage::Finding Reduce();
  // Empty if the difference does not stand.
  std::optional<triage::Finding> Confirm();
  // For a confirmed finding that is not minimal: goes on from the step that stands.
  bool ReduceFurther();
  // For a confirmed finding in capture: looks for a wrong value behind it, which needs less to
  // show. These two return whether there is something new to confirm.
  bool ExposeValue();
  // Verifies the confirmed finding's reproducer, and returns the files of its folder.
  std::map<std::string, std::string> Document(triage::Finding& finding);
  // After Confirm, the trial that stands.
  [[nodiscard]] const triage::Trial& trial() const { return standing_; }

 private:
  using Step = triage::Reduction::Step;

  [[nodiscard]] bool CanReduce() const;
  [[nodiscard]] bool IsSameFailure(const oracles::Evidence& evidence) const;
  void ReduceProgram();
  void ReduceSyntax(triage::ReductionGoal goal);
  triage::Finding Describe(const Step& step, bool is_minimal);
  bool TakesAnyOperator(const Step& step);
  bool Stands(int step);

  const FuzzSettings& settings_;
  Runner runner_;
  const Suspect& suspect_;
  protocol::Pipeline earliest_;  // up to the first stage at which it differs
  std::vector<Step> steps_;      // the first is the program as it was generated
  int confirmed_step_ = 0;
  bool is_complete_ = false;
  triage::Finding smallest_;
  triage::Trial standing_;
  std::vector<triage::StageRun> stages_;
  oracles::Evidence shown_;
};

}  // namespace branchsmith::fuzz
