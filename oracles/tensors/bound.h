// What the elements of an eager tensor could have been, had another correct implementation computed
// them. Each element has a bound of its own, which follows from its own history.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "oracles/evidence.h"

namespace branchsmith::oracles {

// What holds for all of a tensor's bound.
struct History {
  void Merge(const History& other);

  Reason reason = Reason::kRounding;  // the strongest cause of its width
  double epsilon = 0;                 // of the coarsest dtype that went into it
  // A step, such as `floor` or a comparison, may have gone either way. Eager's own error then says
  // nothing about another implementation's.
  bool has_steps = false;
  // The ends of the radius are as likely as its middle, where rounding errors seldom come near
  // them.
  bool is_range = false;
  bool is_coherent = false;  // all elements may be at the same end, as after a cast that saturates
  bool has_sums = false;     // in whose order a backend is free
  bool has_selection = false;      // such as a maximum, which is a copy of one of its operands
  bool has_short_factors = false;  // TF32 was permitted, which eager need not have used
  // All of a sample's gradients share the error of its loss, so eager's errors are only a few
  // draws.
  bool is_gradient = false;
  // How far one number that multiplies all elements may be off, relative to its size. It is kept
  // apart from the steps of derivatives, such as ReLU's, which widen a radius but scale nothing.
  double common_factor = 0;
  int draw = -1;  // if not negative, each element's choice is made by that element of this draw
  double keep_chance = -1;                     // of each element of that draw, if it is one number
  std::optional<std::int64_t> distinct_along;  // whatever the choices, no index repeats in this dim
  // A product of matrices that is exact has this radius if its total starts from an inexact addend.
  at::Tensor radius_with_addend;
};

// An element lies within `radius` of `center`, or of one of the `choices` if there are any.
struct Bound {
  [[nodiscard]] bool IsOpen() const { return radius.defined() || !choices.empty(); }
  // What was allowed before stays allowed.
  void AddChoice(at::Tensor values) {
    if (choices.empty()) choices.push_back(center);
    choices.push_back(std::move(values));
  }

  at::Tensor center;  // for a dtype that rounds, the same computation in float64
  at::Tensor radius;  // float64, or complex128 with one for each part; undefined for all zeros
  std::vector<at::Tensor> choices;
  History history;
};

// float64 or complex128 for dtypes that round, otherwise `dtype` itself.
at::ScalarType Widened(at::ScalarType dtype);
// The gap between 1 and the next value; 0 for dtypes that do not round.
double EpsilonOf(at::ScalarType dtype);
double LargestFinite(at::ScalarType dtype);
// Below this, values lose bits, or are flushed to zero.
double SmallestNormal(at::ScalarType dtype);
inline bool Rounds(const at::Tensor& tensor) { return EpsilonOf(tensor.scalar_type()) > 0; }

// How many choices a tensor of this size may have before they give way to a radius.
std::int64_t MostChoices(std::int64_t elements);

// The distances between the elements: 0 for equal ones or two NaNs, else infinite unless both are
// finite.
at::Tensor Gaps(const at::Tensor& a, const at::Tensor& b);
// The sizes of the elements, with 0 for those that are not finite.
at::Tensor Sizes(const at::Tensor& values);
// These three take an undefined radius for zeros.
at::Tensor Larger(const at::Tensor& a, const at::Tensor& b);
at::Tensor Added(const at::Tensor& a, const at::Tensor& b);
at::Tensor InQuadrature(const at::Tensor& a, const at::Tensor& b);

// The center, moved by `direction` times the radius. An element without a bound becomes NaN,
// or an infinity if it is NaN already.
at::Tensor Shifted(const Bound& bound, double direction);
// The same with a direction for each element.
at::Tensor Shifted(const Bound& bound, const at::Tensor& directions);
// 1 or -1 for each element.
at::Tensor RandomSigns(const at::Tensor& like, std::uint64_t& state);

// The summed radii over the summed sizes, and at most 1.
double RelativeRadius(const Bound& bound);

// A bound that allows the tensor's values and no others.
Bound Exactly(const at::Tensor& real);
// The same bound in memory of its own.
Bound Copied(Bound bound);
// The same bound without choices, and with a radius that covers them.
Bound Folded(Bound bound);
// A bound that allows any value.
Bound Unbounded(const at::Tensor& real, Reason reason);

}  // namespace branchsmith::oracles
