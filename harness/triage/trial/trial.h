// A trial is one full comparison of a script: eagerly, compiled, and eagerly again if need be.
#pragma once

#include <optional>
#include <string>

#include "harness/pool/worker.h"
#include "harness/triage/findings/results.h"

namespace branchsmith::triage {

// The fields are described in the requests of record, compare and judge in harness/worker/jobs/.
struct TrialSettings {
  protocol::ScriptRun run;
  bool marked = false;
  bool branches = false;
  bool counts = false;
  bool keeps_guards = false;
  std::vector<int> eager_events;
  std::vector<int> cold_events;
  std::string coverage;
  bool measures = false;
  // A script that agrees is also compared from a warm cache, and with Inductor's own generator.
  bool is_as_shipped = false;
  bool needs_warm_cache = false;  // it has agreed while the cache was cold
  bool aligns_zero_gradients = false;
  bool ignores_strides = false;
  bool guards_memory = false;
  double pinned_quantile = 0;
  int seed = 1;
};

struct Trial {
  TrialSettings settings;  // with the events added that had to run eagerly
  protocol::RecordReply eager;
  protocol::CompareReply compiled;
  oracles::Judgement judgement;
  int graphs = 0;
  bool has_unread_draws = false;  // results were only checked to be in the range of some draw
  std::string self_test_warning;  // if the worker has one, no verdict can be `agree`
  Rate rate;                      // of its first finding, once that is confirmed

  // Such as "the backward pass of call 7".
  [[nodiscard]] std::string NameOfEvent(int event) const;
  // Whether the same oracle fires in the same way at the same event.
  [[nodiscard]] bool Shows(const oracles::Evidence& evidence) const;
  // Whether the comparison got beyond `event` without a finding.
  [[nodiscard]] bool Passes(int event) const;
  // Whether it was compiled and compared to its end without a finding.
  [[nodiscard]] bool Agrees() const { return Summary().verdict == Verdict::kAgree; }
  // The verdict and all else about the case but its path and its findings.
  [[nodiscard]] Case Summary() const;
};

inline bool HasGoneWrong(const oracles::Judgement& judgement) {
  return !judgement.findings.empty() || judgement.halt == oracles::Halt::kOutOfStep;
}

// Runs the trials of one script, which share an eager trace where they can.
class Trials {
 public:
  explicit Trials(pool::Worker& worker) : Trials(worker, worker) {}
  // The compiled runs are `other`'s, which may have another torch.
  Trials(pool::Worker& worker, pool::Worker& other) : worker_(worker), compiling_(other) {}

  Trial Run(const TrialSettings& settings);
  // The latest trial, with its candidates judged by another second eager run.
  Trial JudgeAgain(Trial latest, int seed);
  // Only the eager run, which a Run of the same script then does not repeat.
  const protocol::RecordReply& Record(protocol::RecordRequest request);
  const protocol::RecordReply& Record(const TrialSettings& settings) {
    return Record(protocol::RecordRequest{.run = settings.run,
                                          .marked = settings.marked,
                                          .branches = settings.branches,
                                          .counts = settings.counts});
  }
  // For when the script has changed.
  void ForgetRecording() { recorded_.reset(); }
  pool::Worker& worker() { return worker_; }

 private:
  Trial RunOnce(TrialSettings settings);
  // Lets the script meet the errors by which calls are refused, and compares what it does next.
  Trial WithRefusals(Trial trial);
  // Compares a script that has agreed with eager's generator again with Inductor's own.
  Trial WithOwnGenerator(Trial trial);
  // Compares a script that has agreed again, with what its first run has left in Inductor's cache.
  Trial WithWarmStart(Trial trial);
  // Compares the items of the trial's lazy iterators too, or else names them as not compared.
  Trial WithDrainedIterators(Trial trial);
  // Finds out whether what went wrong comes from a gradient of zeros in the place of None.
  Trial WithZeroGradientsTried(Trial trial);
  // Makes all random numbers alike, so that it does not matter which of them the backend uses
  // where.
  Trial WithPinnedDraws(Trial trial);
  // Starts a new log of readings if the script is another one.
  void ShareReadings(protocol::ScriptRun& run);
  [[nodiscard]] bool HasReadings() const;
  // Runs the calls after which the sides part for a harmless reason eagerly on both.
  void CompareInStep(Trial& trial);
  void Compare(Trial& trial);
  void Judge(Trial& trial);

  pool::Worker& worker_;
  pool::Worker& compiling_;
  std::optional<protocol::ScriptRun> recorded_;
  protocol::RecordReply eager_;
  bool shares_readings_ = true;  // until the script turns out not to run with an earlier run's
};

}  // namespace branchsmith::triage
