// From a generated program that differs to a finding: a repeat is recognised by one more run, and
// anything else is reduced, located and confirmed.
#pragma once

#include <optional>
#include <vector>

#include "harness/fuzz/runner.h"
#include "harness/fuzz/witnesses.h"
#include "harness/reduce/search.h"
#include "harness/store/history.h"
#include "harness/triage/cause/neutralising.h"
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

// What has become of a stored finding's program. It is fixed if it agrees, or is declined.
enum class Fate : std::uint8_t { kFixed, kSame, kChanged };
Fate FateOf(const store::Entry& entry, const FuzzSettings& settings, pool::Worker& worker);

// What all the triage of one campaign shares.
struct Experiments {
  triage::Bugs bugs;  // whose neutralisers fit
  Witnesses witnesses;
};

class ProgramTriage {
 public:
  ProgramTriage(const FuzzSettings& settings, Experiments& experiments, pool::Worker& worker,
                const Suspect& suspect);

  // Tries the neutralisers before any reduction, unless the program is dense and so quicker to
  // reduce. If none is the cause, they stay on, so that the reduction cannot slip into a known bug.
  triage::Neutralised FindKnownCause();
  // Takes the bug's own script for the reduced program.
  triage::Finding AsKnown(const triage::KnownBug& bug);
  // Notes in what Reduce has returned which known bug it is, or else what it needs.
  void Examine(triage::Finding& finding) { Examine(finding, steps_.back()); }

  // Whether the program agrees once the constructs that `cause` needs are removed. Unless
  // `must_rerun`, a matching error message is proof enough.
  bool IsExplainedBy(const triage::Cause& cause, bool must_rerun);
  // Starting the C++ compiler costs more than all else in an attempt. So the reductions of several
  // dense programs go in step, and share its runs. Each then still needs its own Reduce.
  static void ReduceTogether(const std::vector<ProgramTriage*>& group);
  // Reduces the program, and returns the result as a finding that is not yet confirmed.
  triage::Finding Reduce();
  // Confirms the smallest step that still differs in a fresh process. Empty if none does.
  std::optional<triage::Finding> Confirm();
  // For a confirmed finding that is not minimal: reduces on from the confirmed step.
  bool ReduceFurther();
  // For a confirmed capture bug: looks for a wrong value behind it, which a smaller program can
  // show. This and ReduceFurther return whether there is something new to confirm.
  bool ExposeValue();
  // Verifies the confirmed finding's reproducer, and returns the files of its folder.
  std::map<std::string, std::string> Document(triage::Finding& finding);
  // Its share of the time of ReduceTogether.
  [[nodiscard]] double reducing_seconds() const { return reducing_seconds_; }
  // The trial that Confirm ended with.
  [[nodiscard]] const triage::Trial& trial() const { return trial_; }
  pool::Worker& worker() { return runner_.trials().worker(); }

 private:
  using Step = triage::Reduction::Step;

  [[nodiscard]] bool IsDense() const { return suspect_.program.IsDense(); }
  [[nodiscard]] bool CanReduce() const;
  [[nodiscard]] bool IsSameFailure(const oracles::Evidence& evidence) const;
  [[nodiscard]] double ReductionSeconds() const;
  void ReduceProgram();
  reduce::Answer Try(const generators::Program& program);
  [[nodiscard]] std::optional<generators::Program> NextDenseAttempt() const;
  // Goes on with a dense reduction. True if it has stopped at an attempt whose kernels are unbuilt.
  bool ReduceUntilBuild();
  void ReduceSyntax(triage::ReductionGoal goal);
  triage::Finding Describe(const Step& step, bool is_minimal);
  void BlameOneOperator(triage::Finding& finding, const Step& step);
  bool ConfirmStep(int step);
  // Null if the step is not one of a dense program.
  [[nodiscard]] const generators::Program* DenseProgramOf(const Step& step) const;
  void Examine(triage::Finding& finding, const Step& step);
  void FindTrait(triage::Finding& finding, const triage::Trial& trial);
  void FindComponent(triage::Finding& finding, const generators::Program& program);

  const FuzzSettings& settings_;
  Experiments& experiments_;
  Runner runner_;
  const Suspect& suspect_;
  protocol::Pipeline earliest_;                // up to the first stage at which it differs
  std::vector<Step> steps_;                    // the first is the program as it was generated
  std::vector<generators::Program> programs_;  // of the steps, up to those that edit syntax
  std::vector<reduce::Answer> answers_;        // to the attempts of a dense reduction so far
  double reducing_seconds_ = 0;
  int confirmed_step_ = 0;
  bool is_complete_ = false;
  triage::Finding smallest_;
  const triage::KnownBug* proven_ = nullptr;  // before any reduction
  std::string examined_;                      // the source that `smallest_` has the experiments of
  std::optional<bool> needs_vectors_;         // if one of those has told
  triage::Trial trial_;
  std::vector<triage::StageRun> stages_;
  oracles::Evidence shown_;
};

}  // namespace branchsmith::fuzz
