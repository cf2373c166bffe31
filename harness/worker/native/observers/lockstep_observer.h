// The base of the runs that follow the recorded eager trace. Around every event their values are
// aligned, that is overwritten with eager's, so that one difference does not cause the next.
#pragma once

#include <string>
#include <vector>

#include "harness/worker/native/observers/observer.h"
#include "harness/worker/native/observers/saved_values.h"
#include "harness/worker/native/observers/trace_file.h"
#include "oracles/trace/structure.h"

namespace branchsmith::worker {

struct StoredDraw {
  oracles::Family family = oracles::Family::kUnknown;
  at::ScalarType dtype = at::kFloat;
  bool is_coarse = false;
  oracles::TensorInfo quantiles;
  BRANCHSMITH_FIELDS(family, dtype, is_coarse, quantiles)
};

// An event at which the compiled side differs in a way that only a second eager run can judge.
struct Candidate {
  [[nodiscard]] bool NeedsJudging() const { return !differences.empty() || !claims.empty(); }
  [[nodiscard]] bool NeedsBounds() const { return NeedsJudging() || is_measured || draws_differ; }

  int index = 0;
  oracles::Event compiled;
  std::vector<oracles::Difference> differences;  // between the two `after` snapshots
  std::vector<oracles::Evidence> claims;         // other differences, such as errors
  std::vector<std::string> uneven_start;         // paths that differed before the event already
  std::vector<oracles::Difference> inputs;       // numbers that did, between the `before` snapshots
  bool draws_differ = false;      // the backend has other random numbers than eager, as it may
  bool is_measured = false;       // for the resolution, even if nothing differs
  std::vector<StoredDraw> draws;  // the backend's, if they differ
  BRANCHSMITH_FIELDS(index, compiled, differences, claims, uneven_start, inputs, draws_differ,
                     is_measured, draws)
};

class LockstepObserver : public Observer {
 public:
  LockstepObserver(const std::string& trace, std::vector<oracles::Promises> promises);

 protected:
  oracles::SnapshotLimits Prepare() override;
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Ending() override { saved_values_.EndEvent(); }

  // Called for each difference before the event, while `before` still has its own values.
  virtual void SeeInput(const oracles::Difference& /*difference*/, LiveSnapshot& /*before*/) {}

  [[nodiscard]] bool InStep() const;
  // Whether a gradient is None on one side and all zeros on the other.
  bool IsZeroAgainstNone(const oracles::Difference& difference, const oracles::Snapshot& eager,
                         const LiveSnapshot& mine);
  // Gives `mine` the eager value at one difference, if that can be done.
  bool Align(const oracles::Difference& difference, const oracles::Snapshot& eager,
             const LiveSnapshot& mine, Instructions& instructions);
  // The same for all of them and for the random generators, at the end of an event.
  void AlignAll(const oracles::Comparison& comparison, const LiveSnapshot& after,
                Instructions& instructions);
  [[nodiscard]] oracles::Promises PromisesOf(const oracles::Site& site) const;
  void Explain(oracles::Reason reason, const std::string& rule, const std::string& detail);

  TraceReader trace_;
  oracles::Event eager_;
  // What differed before the event, and could not be aligned.
  std::vector<oracles::Difference> initial_differences_;
  // If not, such a gradient is left as it is, since an optimizer treats the two differently.
  bool aligns_zero_gradients_ = false;
  bool same_start_ = true;
  bool same_layouts_ = true;

 private:
  std::vector<oracles::Promises> promises_;
  SavedValues saved_values_;
};

}  // namespace branchsmith::worker
