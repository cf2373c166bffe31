// An eager run in which escaping values are moved within their bounds (see shadow/escapes.h). It
// records what became of each candidate difference, for the judge.
#pragma once

#include <string>
#include <vector>

#include "harness/worker/native/observers/rerun.h"

namespace branchsmith::worker {

// What the run has in the place of one difference.
struct NudgedOutcome {
  bool has_other_form = false;  // than eager: another type or shape, or nothing at all
  std::string text;             // of a number or another atom
  oracles::TensorInfo values;
  oracles::TensorInfo radius;
  BRANCHSMITH_FIELDS(has_other_form, text, values, radius)
};

struct NudgedEvent {
  int index = 0;
  bool is_flipped = false;
  std::string raised;                   // the type of its error
  std::vector<NudgedOutcome> outcomes;  // one for each of the candidate's differences
  BRANCHSMITH_FIELDS(index, is_flipped, raised, outcomes)
};

class NudgedRun : public Rerun {
 public:
  NudgedRun(const std::string& trace, const std::string& candidates,
            std::vector<oracles::Promises> promises, ShadowRun* shadow, const std::string& output);

 protected:
  void Consider(const oracles::Comparison& with_eager, const LiveSnapshot& after) override;

 private:
  oracles::TensorInfo Store(const at::Tensor& tensor);

  TraceWriter output_;
};

}  // namespace branchsmith::worker
