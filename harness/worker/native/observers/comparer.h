// The compiled run: explains the differences that are plainly harmless, such as a last bit, and
// records the rest as candidates for the second eager run.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/worker/native/observers/lockstep_observer.h"
#include "oracles/trace/expiry.h"

namespace branchsmith::worker {

struct ComparerSettings {
  bool is_marked = false;  // the script marks where it may break
  bool measures = false;   // the resolution
  bool aligns_zero_gradients = false;
  bool ignores_strides = false;
  double pinned_quantile = 0;  // if not 0, all random numbers are replaced by this one
  BRANCHSMITH_FIELDS(is_marked, measures, aligns_zero_gradients, ignores_strides, pinned_quantile)
};

class Comparer : public LockstepObserver {
 public:
  Comparer(const std::string& trace, const std::string& candidates,
           std::vector<oracles::Promises> promises, ComparerSettings settings);

  // A graph of this event has left an input unwritten, which may be a temporary of the call.
  void NoteLostWrite() { has_lost_write_ = true; }

 protected:
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Drew(const Draw& draw) override;
  void Ended(LiveSnapshot& after, Instructions& instructions) override;
  void SeeInput(const oracles::Difference& difference, LiveSnapshot& before) override;

 private:
  // Compares the snapshots after the event, without the results that have expired by now.
  oracles::Comparison CompareUnexpired(const LiveSnapshot& after);
  void HideExpired();
  void Decline(const std::string& why, Instructions& instructions);
  void AskOracles(Candidate& candidate, LiveSnapshot& after);
  // Returns whether the snapshots are still worth comparing.
  bool CompareErrors(Candidate& candidate, bool state_differs, Instructions& instructions);
  [[nodiscard]] bool WasThereBefore(const oracles::Difference& difference,
                                    const LiveSnapshot& after) const;
  bool IsHarmless(const oracles::Difference& difference, const LiveSnapshot& after);
  bool HasHarmlessValues(const oracles::Difference& difference, const LiveSnapshot& after);
  bool IsMeasured();
  void AddEqualTensors(Candidate& candidate, const oracles::Comparison& comparison) const;
  void StoreDraws(Candidate& candidate);
  void Record(Candidate candidate, LiveSnapshot& after);

  TraceWriter candidates_;
  ComparerSettings settings_;
  std::vector<oracles::Difference> inputs_;
  std::vector<Draw> drawn_;                                     // in this event
  std::map<std::string, std::map<std::size_t, int>> measured_;  // by function and shapes
  oracles::Expiry expiry_;
  bool has_other_draws_ = false;  // in a call since the last backward pass
  bool has_lost_gradients_ = false;
  bool has_lost_write_ = false;
  bool backend_invalidates_ = false;
  bool backend_reports_ = false;
};

}  // namespace branchsmith::worker
