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

// An event at which the compiled side differs in a way that only a second eager run can judge.
struct Candidate {
  int index = 0;
  oracles::Event compiled;
  std::vector<oracles::Difference> differences;  // between the two `after` snapshots
  std::vector<oracles::Evidence> claims;         // other differences, such as errors
  std::vector<std::string> uneven_start;         // paths that differed before the event already
  BRANCHSMITH_FIELDS(index, compiled, differences, claims, uneven_start)
};

class LockstepObserver : public Observer {
 public:
  LockstepObserver(const std::string& trace, std::vector<oracles::Promises> promises);

 protected:
  oracles::SnapshotLimits Prepare() override;
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Ending() override { saved_values_.EndEvent(); }

  [[nodiscard]] bool InStep() const;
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
  // What differed before the event: first what could not be aligned, then what was.
  std::vector<oracles::Difference> initial_differences_;
  std::vector<std::string> aligned_inputs_;
  bool same_start_ = true;
  bool same_layouts_ = true;

 private:
  std::vector<oracles::Promises> promises_;
  SavedValues saved_values_;
};

}  // namespace branchsmith::worker
