// Decides whether two tensors of one dtype and shape differ by more than their bound allows.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

#include "oracles/evidence.h"
#include "oracles/tensors/bound.h"

namespace branchsmith::oracles {

enum class Closeness : std::uint8_t {
  kEqual,       // as numbers; NaN payloads may differ
  kSignOfZero,  // equal but for 0.0 against -0.0
  kLastBits,    // a few units in each element's last place: rounding, without need of a bound
  kFar,
};

// The relative difference that still counts as kLastBits.
double LastBits(at::ScalarType dtype);
Closeness HowClose(const at::Tensor& eager, const at::Tensor& compiled);

// Whether the two are as close as rounding anywhere in the script would usually leave them. This is
// no bound, and serves only to tell a trace of rounding from a trace of a fault.
bool IsRoughlyEqual(const at::Tensor& eager, const at::Tensor& compiled);

// By the default tolerances of torch.testing.assert_close, with NaN equal to NaN.
bool PassesAssertClose(const at::Tensor& eager, const at::Tensor& compiled);
// For two that do: whether that is not only because all of the numbers are tiny.
bool IsSlight(const at::Tensor& eager, const at::Tensor& compiled);

// Whether a difference is one in the handling of NaN, infinities or the sign of a zero alone.
bool IsAboutSpecialValues(const at::Tensor& eager, const at::Tensor& compiled,
                          const std::vector<at::Tensor>& inputs);

// What one tensor was in an eager run in which the values that leave torch were moved within their
// bounds.
struct NudgedValues {
  at::Tensor values;
  at::Tensor radius;
  bool is_flipped = false;   // a decision went the other way
  bool is_isolated = false;  // and no other value was in doubt, so nothing in between can happen
};

// All that is known about what a correct backend may give for one tensor.
struct Reference {
  at::Tensor eager;
  at::Tensor rerun;  // in the second eager run
  Bound bound;       // from that run
  std::vector<NudgedValues> nudged;
  // The compiled side has shown other draws than eager's, so that eager's values may be wrong for
  // it.
  bool is_settled = false;
};

struct NumericVerdict {
  Reason reason = Reason::kNone;  // why the difference is harmless, if it is
  std::int64_t element = 0;       // flat index of the element that shows it best
  double gap = 0;                 // between the sides, there
  bool needs_flip = false;        // it is harmless only if a decision went the other way
  // It is no larger than the difference between two eager runs in other elements.
  bool is_doubtful = false;
  bool follows_flips = false;  // every wrong element changes when a decision goes the other way
  bool has_bounded_element = false;
  double leeway = 0;  // if it is wrong, the widest gap that would be harmless in some element
};

NumericVerdict JudgeValues(const Reference& reference, const at::Tensor& compiled);

// For each choice of the bound, which elements of `compiled` it explains.
std::vector<at::Tensor> PossibleChoices(const Bound& bound, const at::Tensor& compiled);

struct Resolution {
  // The smallest relative error in all of a tensor that JudgeValues would report. It is 0 where
  // that means nothing: for integers, for zeros, and without any bound.
  double error = 0;
  bool has_signal = false;  // some element is more than rounding noise
};

Resolution ResolutionOf(const Reference& reference, const at::Tensor& compiled);
// An estimate of what nudged runs would make of a resolution, if floats with this relative radius
// have left torch.
double WithEscapes(double resolution, double escaped);

}  // namespace branchsmith::oracles
