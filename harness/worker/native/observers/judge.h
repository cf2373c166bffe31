// The second eager run: judges the compiled run's candidates, and stops at the first real
// difference.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/worker/native/observers/assessment.h"
#include "harness/worker/native/observers/rerun.h"
#include "oracles/trace/wording.h"

namespace branchsmith::worker {

struct JudgeSettings {
  std::vector<std::string> nudged_files;  // that NudgedRun has written
  std::vector<int> nudged_events;         // for whose sake those ran
  bool has_threads = false;               // whose calls may be paired in another order in each run
  BRANCHSMITH_FIELDS(nudged_files, nudged_events, has_threads)
};

class Judge : public Rerun {
 public:
  Judge(const std::string& trace, const std::string& candidates,
        std::vector<oracles::Promises> promises, ShadowRun* shadow, JudgeSettings settings);

 protected:
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void ConsiderInputs(const LiveSnapshot& before) override;
  void Consider(const oracles::Comparison& with_eager, const LiveSnapshot& after) override;

 private:
  struct NudgedFile {
    TraceReader reader;
    std::optional<NudgedEvent> event;  // the first that is not in the past
  };
  // What the candidate's differences and claims amount to.
  struct Findings {
    std::vector<oracles::Evidence> wrong;
    oracles::Reason unsettled = oracles::Reason::kNone;
    std::string doubt;
    bool is_unaligned = false;
    std::vector<std::string> unbounded;  // the paths of tensors in which no element has a bound
    int unbounded_results = 0;
  };

  void JudgeDifferences(const oracles::Comparison& with_eager, const LiveSnapshot& after,
                        Findings& tally);
  [[nodiscard]] bool IsSameTensor(const oracles::Difference& difference) const;
  void JudgeClaims(Findings& tally);
  void Conclude(Findings tally);
  Assessment Assess(std::size_t place, const oracles::Comparison& with_eager,
                    const LiveSnapshot& after);
  Assessment AssessTensor(std::size_t place, int mine, const LiveSnapshot& after);
  // For the candidate's difference at `place`.
  std::vector<Nudged> NudgedAt(std::size_t place);
  // Asks the driver for nudged runs, if any could explain this event and have not been made.
  bool AskForNudges();
  void Measure(const oracles::Comparison& with_eager, const LiveSnapshot& after);
  [[nodiscard]] Decisions decisions() const;
  // The path of a value that differed before the event and may be the real cause; empty if none.
  [[nodiscard]] std::string FindInitialDifference() const;
  oracles::Evidence ToEvidence(const oracles::Difference& difference, const Assessment& assessment,
                               oracles::Moment moment);
  void Report(oracles::Evidence evidence);

  JudgeSettings settings_;
  std::deque<NudgedFile> nudged_;
  int first_forward_ = 0;  // the first of the calls that the next backward pass may be about
  double loosest_ = 0;
  double loosest_noise_ = 0;
  bool was_backward_ = false;
  bool has_matched_draws_ = false;  // a result that depends on the backend's draws has agreed
  bool has_rounded_ = false;        // a harmless difference has been seen
  // The draws that the compiled side's results have narrowed down, once all of them are judged.
  std::vector<std::pair<int, std::vector<at::Tensor>>> settled_;
  std::map<std::string, oracles::Snapshot> last_call_;  // by function
  std::string latest_function_;
  std::optional<std::pair<std::string, oracles::Snapshot>> this_call_;
};

}  // namespace branchsmith::worker
