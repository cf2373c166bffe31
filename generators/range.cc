#include "generators/range.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace branchsmith::generators {
namespace {

// Two bits short of float32's significand, which leaves room for thresholds.
constexpr int kExactBits = std::numeric_limits<float>::digits - 2;

Range Plus(Range a, Range b) {
  return {a.magnitude + b.magnitude, std::max(a.fraction_bits, b.fraction_bits)};
}

Range Times(Range a, Range b) {
  return {a.magnitude * b.magnitude, a.fraction_bits + b.fraction_bits};
}

}  // namespace

Range Range::Of(double value) {
  Range range{std::abs(value), 0};
  while (std::fmod(range.Steps(), 1) > 0) ++range.fraction_bits;
  return range;
}

bool Range::Holds(double value) const {
  return std::abs(value) <= magnitude && Of(value).fraction_bits <= fraction_bits;
}

double Range::Steps() const { return std::ldexp(magnitude, fraction_bits); }

bool Range::IsExact() const {
  return fraction_bits <= kExactBits && Steps() <= std::ldexp(1, kExactBits);
}

Range Join(Range a, Range b) {
  return {std::max(a.magnitude, b.magnitude), std::max(a.fraction_bits, b.fraction_bits)};
}

namespace rules {

Range First(const RuleInputs& in) { return in.operands[0]; }

Range AnyOperand(const RuleInputs& in) {
  return std::accumulate(in.operands.begin(), in.operands.end(), Range{}, Join);
}

Range Clamped(const RuleInputs& in) {
  return {Join(in.operands[1], in.operands[2]).magnitude, AnyOperand(in).fraction_bits};
}

Range Rounded(const RuleInputs& in) { return {std::ceil(in.operands[0].magnitude), 0}; }

Range Unit(const RuleInputs& /*in*/) { return {1, 0}; }

Range Sum(const RuleInputs& in) { return Plus(in.operands[0], in.operands[1]); }

Range Product(const RuleInputs& in) { return Times(in.operands[0], in.operands[1]); }

Range Square(const RuleInputs& in) { return Times(in.operands[0], in.operands[0]); }

// The divisor is a literal power of two.
Range Quotient(const RuleInputs& in) {
  return Times(in.operands[0], Range::Of(1 / in.operands[1].magnitude));
}

Range FirstOrProduct(const RuleInputs& in) { return Join(First(in), Product(in)); }

Range SumWithProduct(const RuleInputs& in) {
  return Plus(in.operands[0], Times(in.operands[1], in.operands[2]));
}

// start + weight * (end - start), or the same from the other end, for a weight below one.
Range Interpolated(const RuleInputs& in) {
  const Range difference = Sum(in);
  return Plus(difference, Times(difference, {1, in.operands[2].fraction_bits}));
}

Range Total(const RuleInputs& in) { return Times(First(in), Range::Of(in.elements)); }

Range TotalOfProducts(const RuleInputs& in) { return Times(Product(in), Range::Of(in.elements)); }

}  // namespace rules
}  // namespace branchsmith::generators
