// The error that one operator's rounding adds to a bound.
//
// Independent errors add in quadrature, so a radius is no worst case. It is at least seven standard
// deviations of the error, which one element in 10^11 exceeds.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

#include "oracles/tensors/operation.h"

namespace branchsmith::oracles {

// A value that is anywhere in a range deviates five times as much as a rounding error of that
// radius.
inline constexpr double kRangeToRadius = 5;

// The epsilon in which kernels compute: 16-bit values are worked on in float32.
double WorkingEpsilon(at::ScalarType dtype);

// The relative radius of a result that is correctly rounded to `dtype`.
double RoundingRadius(at::ScalarType dtype);

// What steps in 16 bits may cost each term and the result, in working epsilons. A long sum that
// loses more than these few units is wrong.
double NarrowUlps(at::ScalarType dtype);

// The radius of a sum of so many terms in any order, relative to the root of their summed squares.
double AccumulationRadius(at::ScalarType dtype, double terms);

// Whether sums of products of these values are exact in float32 in any order.
bool AccumulateExactly(const Tensors& widened);

// The radius that lets the values move by `relative`, except for simple ones such as 1.5.
at::Tensor Uncertainty(const at::Tensor& values, double relative);

// The radius of factors that a kernel rounds or truncates to so many bits; undefined if all fit.
at::Tensor ShorteningRadius(const at::Tensor& factors, int mantissa_bits);

struct Rounding {
  // The error of an implementation that is not correctly rounded, in working epsilons. Without any,
  // an exact result that the dtype can hold gets no radius.
  double ulps = 0;
  at::Tensor terms;  // the size of the terms that may cancel inside the operator
};

void AddRounding(Bound& bound, at::ScalarType dtype, const Rounding& rounding = {});

// The bound around the center that another formula gives. That center is only a float64, so a gap
// of less than 1e-11 of its size may be its own error, and is added to the radius.
Bound Recentered(Bound bound, const at::Tensor& center);

// Checks a bound against the one error that is known, which is eager's. Errors that share a cause
// do not add in quadrature, and this corrects for it. Only an operator that mixes many elements
// `may_narrow` the bound.
void Calibrate(Bound& bound, const at::Tensor& real, bool may_narrow);

}  // namespace branchsmith::oracles
