// The base of the eager runs that come after the compiled one, and look at its candidates.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/worker/native/observers/lockstep_observer.h"
#include "harness/worker/native/shadow/shadow_run.h"

namespace branchsmith::worker {

class Rerun : public LockstepObserver {
 public:
  // Without `shadow` no tensor has a bound.
  Rerun(const std::string& trace, const std::string& candidates,
        std::vector<oracles::Promises> promises, ShadowRun* shadow);
  ~Rerun() override;

  // Promises that each backward pass is about the call just before it, and nothing else.
  void SeparateCalls() { has_separate_calls_ = true; }
  // Whether the event that has begun should go through the ShadowRun.
  [[nodiscard]] bool NeedsShadow() const;

 protected:
  void Began(LiveSnapshot& before, Instructions& instructions) override;
  void Drew(const Draw& draw) override;
  void Ended(LiveSnapshot& after, Instructions& instructions) override;
  // For the events that have a candidate. `with_eager` compares the first eager run with this one.
  virtual void ConsiderInputs(const LiveSnapshot& /*before*/) {}
  virtual void Consider(const oracles::Comparison& with_eager, const LiveSnapshot& after) = 0;

  [[nodiscard]] oracles::Bound BoundAt(const LiveSnapshot& after, int node) const;

  TraceReader candidates_;
  ShadowRun* shadow_;
  std::optional<Candidate> candidate_;  // the next one
  bool has_other_draws_ = false;  // the backend has drawn its own way, in this event or earlier
  // This event, or the call that it is the backward pass of, has the backend's random numbers.
  bool takes_draws_ = false;

 private:
  [[nodiscard]] bool HasConcluded() const;
  void OfferDraws(bool has_candidate);
  // Only the resolution is lost if nothing that is still to come needs a verdict.
  void Derail(const std::string& why, oracles::Halt halt);
  // For tensors that both sides have exactly from now on.
  void CloseBounds(const LiveSnapshot& live);

  std::set<int> candidate_events_;
  std::set<int> candidate_backwards_;
  bool has_separate_calls_ = false;
  int last_candidate_backward_ = -1;
  int last_judged_ = -1;
  bool forward_draws_differ_ = false;  // in a call since the last backward pass
  bool follows_backward_ = false;
  at::CallbackHandle marking_ = 0;
};

// Whether the tensor stands for a NumPy array.
bool IsArray(const LiveSnapshot& live, std::size_t tensor);

}  // namespace branchsmith::worker
