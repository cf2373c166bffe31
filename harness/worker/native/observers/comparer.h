// The compiled run: explains the differences that are plainly harmless, such as a last bit, and
// records the rest as candidates for the second eager run.
#pragma once

#include <string>

#include "harness/worker/native/observers/lockstep_observer.h"
#include "oracles/trace/expiry.h"

namespace branchsmith::worker {

class Comparer : public LockstepObserver {
 public:
  Comparer(const std::string& trace, const std::string& candidates,
           std::vector<oracles::Promises> promises, bool is_marked);

 protected:
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Ended(LiveSnapshot& after, Instructions& instructions) override;

 private:
  // Compares the snapshots after the event, without the results that have expired by now.
  oracles::Comparison CompareUnexpired(const LiveSnapshot& after);
  void HideExpired();
  void AskOracles(Candidate& candidate, LiveSnapshot& after);
  // Returns whether the snapshots are still worth comparing.
  bool CompareErrors(Candidate& candidate, bool state_differs, Instructions& instructions);
  [[nodiscard]] bool WasThereBefore(const oracles::Difference& difference,
                                    const LiveSnapshot& after) const;
  bool IsHarmless(const oracles::Difference& difference, const LiveSnapshot& after);
  bool HasHarmlessValues(const oracles::Difference& difference, const LiveSnapshot& after);
  bool IsZeroAgainstNone(const oracles::Difference& difference, const LiveSnapshot& after);
  void Record(Candidate candidate, LiveSnapshot& after);

  TraceWriter candidates_;
  bool is_marked_;
  oracles::Expiry expiry_;
  bool backend_invalidates_ = false;
  bool backend_reports_ = false;
};

}  // namespace branchsmith::worker
