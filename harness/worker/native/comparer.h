// The compiled run: settles what is plainly harmless, and writes down the rest as doubts.
#pragma once

#include <string>

#include "harness/worker/native/follower.h"
#include "oracles/expiry.h"

namespace branchsmith::worker {

class Comparer : public Follower {
 public:
  Comparer(py::object contents, py::object leaves_behind, const std::string& trace,
           const std::string& doubts, bool counts_operations);

 protected:
  void Began(Frozen& before, Orders& orders) override;
  void Ended(Frozen& after, Orders& orders) override;

 private:
  // Compares the snapshots after the event, without the results that have expired by now.
  oracles::Comparison CompareUnexpired(const Frozen& after);
  void HideExpired();
  // Returns whether the snapshots are still worth comparing.
  bool CompareErrors(Doubt& doubt, bool state_differs, Orders& orders);
  [[nodiscard]] bool WasThereBefore(const oracles::Difference& difference,
                                    const Frozen& after) const;
  bool IsHarmless(const oracles::Difference& difference, const Frozen& after);
  bool HasHarmlessValues(const oracles::Difference& difference, const Frozen& after);
  bool IsZeroAgainstNone(const oracles::Difference& difference, const Frozen& after);
  void Record(Doubt doubt, Frozen& after);

  SpoolWriter doubts_;
  bool counts_operations_;
  oracles::Expiry expiry_;
  bool backend_invalidates_ = false;
  bool backend_reports_ = false;
};

}  // namespace branchsmith::worker
