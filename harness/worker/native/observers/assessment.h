// Decides whether one difference between eager and compiled is harmless, from what the second eager
// run and the nudged runs have in its place.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/worker/native/observers/nudged_run.h"
#include "oracles/tensors/numeric.h"

namespace branchsmith::worker {

struct Assessment {
  enum class Outcome : std::uint8_t {
    kWrong,
    kHarmless,
    kFlipped,    // harmless, since a decision that can go either way went the other
    kUnsettled,  // such a decision affects it, and the nudged runs have not tried every way
    kDoubtful,   // eager differs from itself by as much, though in other elements
  };

  Outcome outcome = Outcome::kWrong;
  oracles::Reason reason = oracles::Reason::kNone;  // unless it is wrong
  std::int64_t element = 0;
  double gap = 0;
  bool has_bounded_element = true;
  bool is_improbable = false;  // each element is possible, but not the mask that they show together
  double leeway = 0;           // as in NumericVerdict
  std::string float64;         // as in Evidence, if it is wrong
};

// What a nudged run has in the place of the difference.
struct Nudged {
  const NudgedOutcome* outcome;
  bool is_flipped;
  at::Tensor values;
  at::Tensor radius;
};

// `reference` lacks only its nudged values.
Assessment AssessValues(oracles::Reference reference, const at::Tensor& compiled,
                        const std::vector<Nudged>& nudged, const Decisions& decisions);

// For Python's numbers and other atoms, as each run has them.
Assessment AssessAtom(const oracles::Node& eager, const oracles::Node& rerun,
                      const oracles::Node& compiled, const std::vector<Nudged>& nudged,
                      const Decisions& decisions);

// For a difference of type, shape or members.
Assessment AssessForm(const std::vector<Nudged>& nudged, const Decisions& decisions);

std::vector<oracles::NudgedValues> ValuesOf(const std::vector<Nudged>& nudged,
                                            const Decisions& decisions);

}  // namespace branchsmith::worker
