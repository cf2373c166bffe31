// The second eager run: judges the compiled run's candidates, and stops at the first real
// difference.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/worker/native/observers/lockstep_observer.h"
#include "harness/worker/native/observers/shadow_run.h"

namespace branchsmith::worker {

class Judge : public LockstepObserver {
 public:
  // Without `shadow`, numbers are judged by a tolerance alone.
  Judge(const std::string& trace, const std::string& candidates,
        std::vector<oracles::Promises> promises, ShadowRun* shadow);

  // Whether the event that has begun should go through the ShadowRun.
  [[nodiscard]] bool NeedsShadow() const;

 protected:
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Ended(LiveSnapshot& after, Instructions& instructions) override;

 private:
  // The outcome for one difference.
  struct Assessment {
    oracles::Reason reason = oracles::Reason::kNone;  // why it is harmless; kNone if it is real
    std::int64_t element = 0;
    double gap = 0;
  };

  void JudgeCandidate(const oracles::Comparison& with_eager, const LiveSnapshot& after);
  Assessment Assess(const oracles::Difference& difference, const oracles::Comparison& with_eager,
                    const LiveSnapshot& after);
  Assessment AssessValues(const oracles::Difference& difference, int mine,
                          const LiveSnapshot& after);
  // Whether the backend may legitimately have used other random numbers than eager.
  [[nodiscard]] bool MayRedraw() const;
  // The path of a value that differed before the event and may be the real cause; empty if none.
  [[nodiscard]] std::string FindInitialDifference() const;
  oracles::Evidence ToEvidence(const oracles::Difference& difference, const Assessment& assessment);
  void Report(oracles::Evidence evidence);

  TraceReader candidates_;
  ShadowRun* shadow_;
  std::optional<Candidate> candidate_;  // the next one
  std::set<int> candidate_events_;
  int last_candidate_backward_ = -1;
  bool stream_differs_ = false;                         // since the last backward pass
  std::map<std::string, oracles::Snapshot> last_call_;  // by function
};

}  // namespace branchsmith::worker
